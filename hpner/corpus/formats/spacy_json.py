"""spaCy's `Doc.to_json()`, with its mentions in `ents` or in a span group."""

from collections.abc import Iterator

from hpner.corpus.reading.records.entries import Record, Shape, integer, objects_in
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError, in_words, shorten

_ENTS, _GROUP = "spaCy's ents", "spaCy's span group "


def _recognises(record: Record) -> bool:
    """Its tokens have offsets, and no text of their own."""
    tokens = record.get("tokens")
    first = tokens[0] if isinstance(tokens, list) and tokens else None
    has_offsets = isinstance(first, dict) and {"id", "start", "end"} <= first.keys()
    return has_offsets and "text" not in (first or {}) and isinstance(record.get("text"), str)


def _records(file: SourceFile, record: Record, line: int) -> Iterator[Record]:
    plain = dict(record)
    groups = plain.pop("spans") if isinstance(record.get("spans"), dict) else {}
    if file.labels_key in groups:
        plain[file.labels_key or ""] = groups[file.labels_key]
    elif file.labels_key:
        plain = dict(record)
    elif groups and file.role != "text":
        plain["ents"] = _mentions(file, record, groups, line)
    elif record.get("ents"):
        _check_one_source(file, _ENTS)

    text = record.get("text")
    if file.role == "predictions":  # the gold has other tokens, so characters must match the two
        plain.pop("tokens", None)
    elif isinstance(text, str) and "tokens" in record:
        _drop_spaces(plain, text)
    yield plain


def _mentions(file: SourceFile, record: Record, groups: Record, line: int) -> list[Record]:
    """Give a document's `ents` or, if it has none, its one span group that is filled."""
    filled = [name for name in groups if groups[name]]
    ents = objects_in(record, "ents")
    if ents:
        _check_one_source(file, _ENTS)
        for name in filled:
            what = f"spans of the group {name}, left out without --keys spans={name}"
            file.note(what, line, len(objects_in(groups, name)))
        return ents
    for name in filled:
        _check_one_source(file, f"{_GROUP}{name}")
    return objects_in(groups, filled[0]) if filled else []


def _check_one_source(file: SourceFile, source: str) -> None:
    file.sides_read.add(source)
    sources = sorted(side for side in file.sides_read if side.startswith("spaCy's"))
    if len(sources) > 1:
        part = "predictions" if file.role == "predictions" else "spans"
        advice = f"name one, as in --keys {part}={sources[-1].removeprefix(_GROUP)}"
        raise InputError(
            f"its mentions could be {in_words(sources).replace(' and ', ' or ')}; {advice}"
        )


def _drop_spaces(record: Record, text: str) -> None:
    """Leave out the tokens that spaCy makes of white space. One may have started a sentence."""
    starts = {str(sentence.get("start")) for sentence in objects_in(record, "sents")}
    tokens, sentences = [], []
    is_first = False
    for token in objects_in(record, "tokens"):
        start, end = (integer(token.get(edge), edge) for edge in ("start", "end"))
        is_first = is_first or str(start) in starts
        word = text[start:end]
        if word.strip() not in ("", word):
            raise InputError(f'its tokens do not fit its "text": one would be {shorten(word)}')
        if not word.isspace():
            tokens.append(token)
            sentences += [{"start": start}] * is_first
            is_first = False
    record["tokens"] = tokens
    if "sents" in record:
        record["sents"] = sentences


SHAPE = Shape(_recognises, _records)
