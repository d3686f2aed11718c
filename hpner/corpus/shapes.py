"""The records of Hugging Face, Prodigy, spaCy, doccano and Label Studio, as entries."""

import re
import sys
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

from hpner.corpus import label_studio
from hpner.corpus.entries import Entry, Record, first_of, integer, lowered, number, spans_in
from hpner.corpus.headings import named
from hpner.corpus.intake import Intake
from hpner.corpus.schemes import parse_tag
from hpner.corpus.sentences import Mention, Sentence, Source
from hpner.corpus.spans import Offsets, flat
from hpner.corpus.tags import TagReader
from hpner.errors import InputError

TEXT, TOKENS = ("text", "data", "sentence", "content"), ("tokens", "words")
TAGS = ("ner_tags", "ner", "ner_labels", "tags", "labels", "label")
_SPANS = ("spans", "ents", "entities", "label", "labels", "annotations")
_IN_CODE_POINTS = ("spans", "ents")  # Prodigy's and spaCy's, whose offsets are Python's
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


def entries_of(
    intake: Intake, tags: TagReader, value: Any, line: int, count: int
) -> Iterator[Entry]:
    """`count` says which record of the file this is."""
    for record in _unwrapped(intake, value, line):
        answer = str(record.get("answer", "accept")).lower()
        if answer != "accept" and intake.role != "text":
            intake.note("tasks that were rejected or ignored, left out", line)
            continue
        if record.get("annotation_id", 0) in (None, "") and intake.role != "text":
            intake.note(label_studio.UNLABELLED, line)
            continue
        if record.get("_view_id") == "ner" and intake.role != "text":
            raise InputError(
                "this answers yes or no to one span, and so may lack the text's others"
            )
        entry = Entry(line, count)
        _fill(intake, tags, record, entry)
        if entry.sentence or entry.text.strip():
            yield _signed(record, entry)
        else:
            intake.note("records with no text, left out", line)


def _unwrapped(intake: Intake, value: Any, line: int) -> Iterator[Record]:
    if isinstance(value, list) and [type(part) for part in value] == [str, dict]:
        value = {"text": value[0], **value[1]}  # spaCy's training pairs
    if not isinstance(value, dict):
        raise InputError('expected a JSON object with a "text" or a list of "tokens"')
    record = lowered(value)
    inner = first_of(record, ("paragraphs", "sentences", "annotations", "data", "rows"))
    if label_studio.is_task(record):
        yield from label_studio.flattened(intake, record, line)
    elif isinstance(inner, list) and not (_text(record) is not None or record.keys() & set(TOKENS)):
        for each in inner:
            yield from _unwrapped(intake, each, line)
    else:
        yield record


def _text(record: Record) -> str | None:
    return next((record[key] for key in TEXT if isinstance(record.get(key), str)), None)


def _signed(record: Record, entry: Entry) -> Entry:
    """Prodigy and Label Studio write a record for each annotator of a text."""
    task = record.get("id") if "annotation_id" in record else record.get("_input_hash")
    who = first_of(record, ("annotator", "_annotator_id", "_session_id"))
    entry.task = (
        str(entry.record if task is None else task) if task or "annotation_id" in record else None
    )
    entry.annotator = "" if who is None else str(who)
    return entry


def _fill(intake: Intake, tags: TagReader, record: Record, entry: Entry) -> None:
    text, tokens = _text(record), first_of(record, TOKENS)
    if text is None and not isinstance(tokens, list):
        raise InputError(
            f'expected a "text" or a list of "tokens", not {", ".join(record) or "{}"}'
        )
    words, offsets = _tokens(tokens, text) if isinstance(tokens, list) else ((), None)
    if _HALF_A_CHARACTER.search("".join([*words, text or ""])):
        raise InputError("the text holds half of a UTF-16 pair, which is not a character")
    intake.check_limits(entry.line, len(words) * ("sents" not in record))
    key, labels = _labels(intake, record, has_tokens=bool(words))
    kept = [
        item for item in labels if not (isinstance(item, dict) and item.get("answer") == "reject")
    ]
    intake.note("spans that were rejected, left out", entry.line, len(labels) - len(kept))
    labels = kept
    is_by_token = all(isinstance(item, dict) and "token_start" in item for item in labels)
    if words and labels and not _holds_spans(labels):
        mentions = _tagged(tags, record, words, labels, entry.line)
    elif words and is_by_token and "sents" not in record and _agree(labels, offsets):
        mentions = _spanned(intake, labels, len(words), entry.line)
    else:
        if text is None and words:
            raise InputError(
                'spans need a "text" for their offsets, or "token_start" and "token_end"'
            )
        entry.text, entry.units = text or "", "code-points" if key in _IN_CODE_POINTS else None
        entry.spans = [span for item in labels for span in spans_in(item, entry.line)]
        entry.tokens = _by_sentence(record, offsets) if offsets else None
        return
    is_plain = not offsets or text == " ".join(words)
    source = None if is_plain else Source(text or "", tuple(offsets or ()))
    grammar = (
        _strings(record, keys, len(words)) for keys in (("pos_tags", "pos"), ("chunk_tags",))
    )
    entry.sentence = Sentence(words, mentions, _document(record), entry.line, source, *grammar)


def _labels(intake: Intake, record: Record, *, has_tokens: bool) -> tuple[str, list[Any]]:
    """The key that holds the record's tags or spans, and those."""
    keys = [key for key, value in record.items() if isinstance(value, list)]
    predicted = [keys[place] for place in named("predicted", keys)]
    gold = [keys[place] for place in named("gold", keys)]
    usual = (*gold, *(TAGS[:4] if has_tokens else ()), *_SPANS)
    lists = {key: record[key] for key in usual if key in keys}
    if "annotation_id" in record:  # Label Studio names the key after the project's own control
        lists = {k: v for k, v in record.items() if isinstance(v, list) and _holds_spans(v)} or {
            "": []
        }
    tokens = record.get("tokens")
    if not lists and has_tokens and all(isinstance(t, dict) and "ner" in t for t in tokens or [0]):
        lists = {"ner": [token["ner"] for token in tokens or ()]}  # spaCy 2's training format
    if intake.role == "predictions" and predicted:
        lists = {key: record[key] for key in predicted}
    elif (
        intake.role == "predictions"
        and len(tagged := [k for k in keys if _holds_tags(k, record[k])]) > 1
    ):
        raise InputError(f'both "{tagged[0]}" and "{tagged[1]}" hold tags; name one "predictions"')
    # An empty list may stand beside the one in use, as may a text's categories beside its spans.
    useful = (key for key, own in lists.items() if _holds_spans(own) or (own and has_tokens))
    key = next(useful, None) or next((key for key, own in lists.items() if not own), None)
    if intake.role == "text" and (has_tokens or key is None):
        return "", []
    if key is None and "answer" not in record and first_of(record, TOKENS) != []:
        raise InputError(
            'the record has no list of "spans" or of "ner_tags", so it may be unlabelled'
        )
    return (key or "", lists[key]) if key is not None else ("", [])


def _holds_tags(key: str, items: Sequence[Any]) -> bool:
    is_other = key in TOKENS or named("pos", [key]) or named("chunk", [key])
    return not is_other and bool(items) and all(parse_tag(str(item)) for item in items)


def _holds_spans(items: Sequence[Any]) -> bool:
    return bool(items) and isinstance(items[0], dict | list)


def _tokens(tokens: list[Any], text: str | None) -> tuple[tuple[str, ...], Offsets | None]:
    """The words and, if the record says or shows it, where they lie in the text."""
    offsets = None
    if text is not None and all(isinstance(t, dict) and "start" in t for t in tokens):
        offsets = [(integer(t["start"], "start"), integer(t.get("end"), "end")) for t in tokens]
        tokens = [t.get("text", text[a:b]) for t, (a, b) in zip(tokens, offsets, strict=True)]
        for index, ((start, end), before) in enumerate(
            zip(offsets, [(0, 0), *offsets], strict=False)
        ):
            if text[start:end] != tokens[index] or start < before[1] or end > len(text):
                raise InputError(f'the offsets of token {index} do not point at it in "text"')
    words = [first_of(t, ("text", "orth")) if isinstance(t, dict) else t for t in tokens]
    if not all(isinstance(word, str) and word for word in words):
        raise InputError('each of the "tokens" must be a string with some text')
    if offsets is None and text == " ".join(words):
        starts = accumulate((len(word) + 1 for word in words), initial=0)
        offsets = [(start, following - 1) for start, following in pairwise(starts)]
    return tuple(map(sys.intern, words)), offsets


def _tagged(
    reader: TagReader, record: Record, words: tuple[str, ...], tags: list[Any], line: int
) -> tuple[Mention, ...]:
    lists = [key for key, value in record.items() if isinstance(value, list)]
    scores = next((record[lists[place]] for place in named("score", lists)), None)
    for name, values in (("tags", tags), ("scores", scores)):
        if values is not None and (size := len(values)) != len(words):
            raise InputError(f"the tokens and {name} differ in length: {len(words)} and {size}")
    parsed = [reader.parse(str(tag).strip() if tag is not None else "", line) for tag in tags]
    return reader.mentions(parsed, scores and [*map(number, scores)], [line] * len(words))


def _agree(items: list[Record], offsets: Offsets | None) -> bool:
    """False where a span's own offsets are not its tokens' edges. Those then count."""
    for item in items if offsets else ():
        for edge, (token, key) in enumerate((("token_start", "start"), ("token_end", "end"))):
            index = integer(item.get(token), token)
            if key in item and (
                index >= len(offsets or ()) or (offsets or ())[index][edge] != item[key]
            ):
                return False
    return True


def _spanned(intake: Intake, items: list[Any], size: int, line: int) -> tuple[Mention, ...]:
    spans = [span for item in items for span in spans_in(item, line, by_token=True)]
    for span in spans:
        if not span.start < span.end <= size:
            where = f"the span {span.start} to {span.end - 1}"
            raise InputError(
                f'{where} is not within the tokens 0 to {size - 1}; "token_end" is inclusive'
            )
    return tuple(Mention(s.start, s.end - 1, s.type, s.score) for s in flat(intake, spans))


def _by_sentence(record: Record, offsets: Offsets) -> list[Offsets]:
    listed = record.get("sents")
    starts = (
        {str(s.get("start")) for s in listed if isinstance(s, dict)}
        if isinstance(listed, list)
        else ()
    )
    cuts = [index for index, (start, _) in enumerate(offsets) if index == 0 or str(start) in starts]
    return [offsets[a:b] for a, b in pairwise([*cuts, len(offsets)])]


def _strings(record: Record, keys: tuple[str, ...], size: int) -> tuple[str, ...] | None:
    values = first_of(record, keys)
    fits = (
        isinstance(values, list) and len(values) == size and all(isinstance(v, str) for v in values)
    )
    return tuple(map(sys.intern, values)) if fits else None


def _document(record: Record) -> int | None:
    meta = record.get("meta")
    value = meta.get("document") if isinstance(meta, dict) else record.get("document_id")
    return integer(value, "document") if type(value) in (int, float) else None
