"""The records of Hugging Face, Prodigy, spaCy, doccano and Label Studio, as entries."""

import json
import sys
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

from hpner.corpus.formats import label_studio
from hpner.corpus.reading.entries import Entry, Record, first_of, integer, lowered, number, spans_in
from hpner.corpus.reading.gold_tokens import TokenOffsets
from hpner.corpus.reading.headings import named
from hpner.corpus.reading.label_keys import NO_LABELS, Labels, labels_of
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.spans import flat
from hpner.corpus.reading.tags import TagReader
from hpner.system.errors import InputError, shorten
from hpner.text.sentences import HALF_A_CHARACTER, Mention, Sentence, Source

_TEXT = ("text", "data", "sentence", "content")
_TOKENS = ("tokens", "words")
_IN_CODE_POINTS = ("spans", "ents")  # Prodigy's and spaCy's, whose offsets are Python's


def entries_of(
    intake: SourceFile, tags: TagReader, value: Any, line: int, count: int
) -> Iterator[Entry]:
    """`count` says which record of the file this is."""
    for record in _unwrapped(intake, value, line):
        if intake.role != "text" and (why := _why_left_out(record)):
            intake.note(why, line)
            continue
        entry = Entry(line, count)
        _fill(intake, tags, record, entry)
        if entry.sentence or entry.text.strip():
            yield _signed(record, entry)
        else:
            intake.note("records with no text, left out", line)


def _why_left_out(record: Record) -> str | None:
    if record.get("_view_id") == "ner":
        raise InputError("this answers yes or no to one span, and so may lack the text's others")
    if str(record.get("answer", "accept")).lower() != "accept":
        return "tasks that were rejected or ignored, left out"
    return label_studio.UNLABELLED if record.get("annotation_id", 0) in (None, "") else None


def _unwrapped(intake: SourceFile, value: Any, line: int) -> Iterator[Record]:
    if isinstance(value, list) and [type(part) for part in value] == [str, dict]:
        value = {"text": value[0], **value[1]}  # spaCy's training pairs
    if not isinstance(value, dict):
        raise InputError('expected a JSON object with a "text" or a list of "tokens"')
    record = lowered(value)
    inner = first_of(record, ("paragraphs", "sentences", "annotations", "data", "rows"))
    if label_studio.is_task(record):
        yield from label_studio.flattened(intake, record, line)
    elif isinstance(inner, list) and _text(record) is None and record.keys().isdisjoint(_TOKENS):
        for each in inner:
            yield from _unwrapped(intake, each, line)
    else:
        yield record


def _text(record: Record) -> str | None:
    return next((record[key] for key in _TEXT if isinstance(record.get(key), str)), None)


def _signed(record: Record, entry: Entry) -> Entry:
    """Prodigy and Label Studio write a record for each annotator of a text."""
    if "annotation_id" in record:
        entry.task = str(first_of(record, ("id",)) or f"record {entry.record}")
    elif "_input_hash" in record:
        entry.task = str(record["_input_hash"])
    who = first_of(record, ("annotator", "_annotator_id", "_session_id"))
    entry.annotator = "" if who is None else str(who)
    return entry


def _fill(intake: SourceFile, tags: TagReader, record: Record, entry: Entry) -> None:
    text = _text(record)
    tokens = first_of(record, _TOKENS)
    if text is None and not isinstance(tokens, list):
        keys = shorten(", ".join(record))
        raise InputError(f'expected a "text" or a list of "tokens" among its keys, {keys}')
    words, offsets = _tokens(tokens, text) if isinstance(tokens, list) else ((), None)
    if not (words or (text or "").strip()):
        return
    is_one_sentence = bool(words) and "sents" not in record
    intake.check_limits(entry.line, len(words) if is_one_sentence else 0)
    labels = _labels(intake, record, entry.line, has_tokens=bool(words))
    if HALF_A_CHARACTER.search(json.dumps([words, text, labels], ensure_ascii=False, default=str)):
        raise InputError("the text holds half of a UTF-16 pair, which is not a character")

    if not labels.are_spans:
        mentions = _tagged(tags, record, words, labels.items, entry.line)
    elif is_one_sentence and _go_by_tokens(labels.items, offsets):
        mentions = _spanned(intake, labels.items, len(words), entry.line)
    elif text is None:
        raise InputError('spans need a "text" for their offsets, or "token_start" and "token_end"')
    else:
        entry.text = text
        entry.document = _document(record) if isinstance(record.get("meta"), dict) else None
        entry.tokens = _by_sentence(record, offsets) if offsets else None
        entry.spans = [span for item in labels.items for span in spans_in(item, entry.line)]
        entry.units = "code-points" if labels.key in _IN_CODE_POINTS else None
        return
    source = Source(text, tuple(offsets)) if text and offsets and text != " ".join(words) else None
    pos, chunk = (_strings(record, kind, len(words)) for kind in ("pos", "chunk"))
    entry.sentence = Sentence(words, mentions, _document(record), entry.line, source, pos, chunk)


def _labels(intake: SourceFile, record: Record, line: int, *, has_tokens: bool) -> Labels:
    if intake.role == "text":
        return NO_LABELS
    labels = labels_of(record, intake.role, has_tokens=has_tokens)
    if labels is None:
        raise InputError('the record has no list of "spans" or "ner_tags", so it may be unlabelled')
    kept = [i for i in labels.items if not (isinstance(i, dict) and i.get("answer") == "reject")]
    intake.note("spans that were rejected, left out", line, len(labels.items) - len(kept))
    return labels._replace(items=kept)


def _tokens(tokens: list[Any], text: str | None) -> tuple[tuple[str, ...], TokenOffsets | None]:
    """The words and, if the record says or shows it, where they lie in the text."""
    offsets = None
    if text is not None and all(isinstance(t, dict) and "start" in t for t in tokens):
        offsets = [(integer(t["start"], "start"), integer(t.get("end"), "end")) for t in tokens]
        tokens = [t.get("text", text[a:b]) for t, (a, b) in zip(tokens, offsets, strict=True)]
        previous_end = 0
        for index, (start, end) in enumerate(offsets):
            if text[start:end] != tokens[index] or start < previous_end or end > len(text):
                raise InputError(f'the offsets of token {index} do not point at it in "text"')
            previous_end = end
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
    scores = _list_of(record, "score")
    for name, values in (("tags", tags), ("scores", scores)):
        if values is not None and (size := len(values)) != len(words):
            raise InputError(f"the tokens and {name} differ in length: {len(words)} and {size}")
    parsed = [reader.parse(str(tag).strip() if tag is not None else "", line) for tag in tags]
    return reader.mentions(parsed, scores and [*map(number, scores)], [line] * len(words))


def _go_by_tokens(items: list[Any], offsets: TokenOffsets | None) -> bool:
    """Where a span's own offsets are not the edges of the tokens that it names, those count."""

    def agrees(item: Record, token: str, key: str, side: int) -> bool:
        if not offsets or key not in item:
            return True
        index = integer(item.get(token), token)
        return index < len(offsets) and bool(offsets[index][side] == item[key])

    return all(
        isinstance(item, dict)
        and "token_start" in item
        and agrees(item, "token_start", "start", 0)
        and agrees(item, "token_end", "end", 1)
        for item in items
    )


def _spanned(intake: SourceFile, items: list[Any], size: int, line: int) -> tuple[Mention, ...]:
    spans = [span for item in items for span in spans_in(item, line, by_token=True)]
    for span in spans:
        if not span.start < span.end <= size:
            where = f"the span {span.start} to {span.end - 1}"
            raise InputError(
                f'{where} is not within the tokens 0 to {size - 1}; "token_end" is inclusive'
            )
    return tuple(Mention(s.start, s.end - 1, s.type, s.score) for s in flat(intake, spans))


def _by_sentence(record: Record, offsets: TokenOffsets) -> list[TokenOffsets]:
    listed = record["sents"] if isinstance(record.get("sents"), list) else []
    starts = {str(sentence.get("start")) for sentence in listed if isinstance(sentence, dict)}
    cuts = [index for index, (start, _) in enumerate(offsets) if index == 0 or str(start) in starts]
    return [offsets[a:b] for a, b in pairwise([*cuts, len(offsets)])]


def _list_of(record: Record, kind: str) -> list[Any] | None:
    keys = [key for key, value in record.items() if isinstance(value, list)]
    return next((record[keys[place]] for place in named(kind, keys)), None)


def _strings(record: Record, kind: str, size: int) -> tuple[str, ...] | None:
    values = _list_of(record, kind) or []
    fits = len(values) == size and all(isinstance(value, str) for value in values)
    return tuple(map(sys.intern, values)) if fits else None


def _document(record: Record) -> int | None:
    meta = record.get("meta")
    value = meta.get("document") if isinstance(meta, dict) else record.get("document_id")
    return integer(value, "document") if type(value) in (int, float) else None
