"""The records of Hugging Face, Prodigy, spaCy, doccano and Label Studio, as entries."""

import json
import sys
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from hpner.corpus.reading.headings import named
from hpner.corpus.reading.records import entries, label_studio
from hpner.corpus.reading.records.entries import Entry, Record, first_of, integer, spans_in
from hpner.corpus.reading.records.label_keys import NO_LABELS, Labels, labels_of
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.spans import without_overlaps
from hpner.corpus.reading.tags import TagReader
from hpner.system.errors import InputError, shorten
from hpner.text.sentences import HALF_A_CHARACTER, Mention, Sentence, Source, TokenOffsets

_TEXT = ("text", "data", "sentence", "content")
_TOKENS = ("tokens", "words")
_IN_CODE_POINTS = ("spans", "ents")  # Prodigy's and spaCy's, whose offsets are Python's


def entries_of(
    file: SourceFile, tags: TagReader, value: Any, line: int, number: int
) -> Iterator[Entry]:
    """Give an entry for each labelled text in a value, which is the file's record `number`."""
    for record in _unwrapped(file, value, line):
        reason = None if file.role == "text" else _why_left_out(record)
        if reason:
            file.note(reason, line)
            continue
        entry = Entry(line, number, task=_task(record, number))
        annotator = first_of(record, ("annotator", "_annotator_id", "_session_id"))
        entry.annotator = "" if annotator is None else str(annotator)
        _fill(file, tags, record, entry)
        if entry.sentence or entry.text.strip():
            yield entry
        else:
            file.note("records with no text, left out", line)


def _why_left_out(record: Record) -> str | None:
    if record.get("_view_id") == "ner":
        raise InputError("this answers yes or no to one span, and so may lack the text's others")
    if str(record.get("answer", "accept")).lower() != "accept":
        return "tasks that were rejected or ignored, left out"
    return label_studio.UNLABELLED if record.get("annotation_id", 0) in (None, "") else None


def _unwrapped(file: SourceFile, value: Any, line: int) -> Iterator[Record]:
    if isinstance(value, list) and [type(part) for part in value] == [str, dict]:
        value = {"text": value[0], **value[1]}  # spaCy's training pairs
    if not isinstance(value, dict):
        raise InputError('expected a JSON object with a "text" or a list of "tokens"')
    record = entries.lowered(value)
    inner = first_of(record, ("paragraphs", "sentences", "annotations", "data", "rows"))
    if label_studio.is_task(record):
        yield from label_studio.flattened(file, record, line)
    elif isinstance(inner, list) and _text(record) is None and record.keys().isdisjoint(_TOKENS):
        for each in inner:
            yield from _unwrapped(file, each, line)
    else:
        yield record


def _text(record: Record) -> str | None:
    return next((record[key] for key in _TEXT if isinstance(record.get(key), str)), None)


def _task(record: Record, number: int) -> str | None:
    """Give what Label Studio or Prodigy calls a text. They write a record for each annotator."""
    if "annotation_id" in record:
        return str(record.get("id") or f"record {number}")
    return str(record["_input_hash"]) if "_input_hash" in record else None


def _fill(file: SourceFile, tags: TagReader, record: Record, entry: Entry) -> None:
    """Put a record's text and labels into its entry."""
    text = _text(record)
    tokens = first_of(record, _TOKENS)
    if text is None and not isinstance(tokens, list):
        keys = shorten(", ".join(record))
        raise InputError(f'expected a "text" or a list of "tokens" among its keys, {keys}')
    words, offsets = _tokens(tokens, text) if isinstance(tokens, list) else ((), None)
    if not (words or (text or "").strip()):
        return
    is_one_sentence = bool(words) and "sents" not in record
    if is_one_sentence:
        file.check_length(entry.line, len(words))
    labels = _labels(file, record, entry.line, has_tokens=bool(words))
    if HALF_A_CHARACTER.search(json.dumps([words, text, labels], ensure_ascii=False, default=str)):
        raise InputError("the text holds half of a UTF-16 pair, which is not a character")

    if not labels.are_spans:
        mentions = _from_tags(tags, record, words, labels.items, entry.line)
    elif is_one_sentence and _are_by_token(labels.items, offsets):
        mentions = _from_tokens(file, labels.items, len(words), entry.line)
    elif text is None:
        raise InputError('spans need a "text" for their offsets, or "token_start" and "token_end"')
    else:
        entry.text = text
        entry.document = _document(record) if isinstance(record.get("meta"), dict) else None
        entry.tokens = _in_sentences(record, offsets) if offsets else None
        entry.spans = [span for item in labels.items for span in spans_in(item, entry.line)]
        entry.counts_code_points = labels.key in _IN_CODE_POINTS
        return
    source = Source(text, tuple(offsets)) if text and offsets and text != " ".join(words) else None
    pos, chunk = _strings(record, "pos", len(words)), _strings(record, "chunk", len(words))
    entry.sentence = Sentence(words, mentions, _document(record), entry.line, source, pos, chunk)


def _labels(file: SourceFile, record: Record, line: int, *, has_tokens: bool) -> Labels:
    if file.role == "text":
        return NO_LABELS
    labels = labels_of(record, file.role, has_tokens=has_tokens)
    if labels is None:
        raise InputError('the record has no list of "spans" or "ner_tags", so it may be unlabelled')
    kept = [s for s in labels.items if not (isinstance(s, dict) and s.get("answer") == "reject")]
    file.note("spans that were rejected, left out", line, len(labels.items) - len(kept))
    return labels._replace(items=kept)


def _tokens(tokens: list[Any], text: str | None) -> tuple[tuple[str, ...], TokenOffsets | None]:
    """Give the words and, if the record says or shows it, where they lie in the text."""
    offsets: TokenOffsets | None = None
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
        offsets = Sentence(tuple(words)).text_and_offsets().offsets
    return tuple(map(sys.intern, words)), offsets


def _from_tags(
    reader: TagReader, record: Record, words: tuple[str, ...], tags: list[Any], line: int
) -> tuple[Mention, ...]:
    scores = _list_of(record, "score")
    for name, values in (("tags", tags), ("scores", scores)):
        if values is not None and len(values) != len(words):
            lengths = f"{len(words)} and {len(values)}"
            raise InputError(f"the tokens and {name} differ in length: {lengths}")
    parsed = [reader.parse(str(tag).strip() if tag is not None else "", line) for tag in tags]
    return reader.mentions(parsed, scores and [*map(entries.as_score, scores)], [line] * len(words))


def _are_by_token(items: list[Any], offsets: TokenOffsets | None) -> bool:
    """Say whether the spans name tokens, and have no offsets but those tokens' edges."""
    for item in items:
        if not (isinstance(item, dict) and "token_start" in item):
            return False
        for side, edge in enumerate(("start", "end")):
            if offsets and edge in item:
                token = integer(item.get(f"token_{edge}"), f"token_{edge}")
                if token >= len(offsets) or offsets[token][side] != item[edge]:
                    return False
    return True


def _from_tokens(file: SourceFile, items: list[Any], size: int, line: int) -> tuple[Mention, ...]:
    spans = [span for item in items for span in spans_in(item, line, by_token=True)]
    for span in spans:
        if not span.start < span.end <= size:
            cause = f"the span {span.start} to {span.end - 1} is not within the tokens"
            raise InputError(f'{cause} 0 to {size - 1}; "token_end" is inclusive')
    spans = without_overlaps(file, spans)
    return tuple(Mention(span.start, span.end - 1, span.type, span.score) for span in spans)


def _in_sentences(record: Record, offsets: TokenOffsets) -> list[TokenOffsets]:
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
