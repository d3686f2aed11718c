"""Sentences as JSON Lines in Prodigy's shape, and as columns."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from hpner.corpus.files import read_text_lines
from hpner.corpus.intake import Intake, ReadOptions
from hpner.corpus.plain import refuse_binary
from hpner.corpus.schemes import iob2_tags
from hpner.corpus.sentences import Sentence
from hpner.errors import InputError, printable_json, shorten


def as_record(sentence: Sentence) -> dict[str, Any]:
    source = sentence.text_and_offsets()
    tokens = [
        {"text": source.text[start:end], "start": start, "end": end, "id": index}
        for index, (start, end) in enumerate(source.offsets)
    ]
    spans = [
        {
            "start": source.offsets[mention.first][0],
            "end": source.offsets[mention.last][1],
            "token_start": mention.first,
            "token_end": mention.last,
            "label": mention.type,
        }
        | ({} if mention.score is None else {"score": mention.score})
        for mention in sentence.mentions
    ]
    places = {"document": sentence.document, "start": source.start}
    known = {name: place for name, place in places.items() if place is not None}
    meta = {"meta": known} if known else {}
    return {"text": source.text, "tokens": tokens, "spans": spans, **meta}


def as_line(sentence: Sentence) -> str:
    """Encode a sentence as JSON, with nothing in it that breaks a line or that a terminal obeys."""
    return printable_json(msgspec.json.encode(as_record(sentence)).decode())


def as_columns(path: Path, sentences: Sequence[Sentence]) -> str:
    """Token, tab and IOB2 tag. `path` is the sentences' own file, for messages.

    Columns cannot hold every token, so the text is read back to be sure of it.
    """
    text = "".join(f"{line}\n" for line in _column_lines(sentences))
    found = _read_back(text)
    if found != [_content(sentence) for sentence in sentences]:
        alone = ((s, _read_back("\n".join(_column_lines([s])))) for s in sentences)
        odd = next((s for s, again in alone if again != [_content(s)]), sentences[0])
        cause = f"a column file cannot hold the tokens or types of {shorten(' '.join(odd.tokens))}"
        raise InputError.at(path, odd.line, f"{cause}; use --to jsonl")
    return text


def _column_lines(sentences: Sequence[Sentence]) -> Iterator[str]:
    document = None
    for sentence in sentences:
        if sentence.document != document:
            document = sentence.document
            yield from ("-DOCSTART-\tO", "")
        yield from map("\t".join, zip(sentence.tokens, iob2_tags(sentence), strict=True))
        yield ""


def _read_back(text: str) -> list[object] | None:
    lines = (line.removeprefix("\ufeff") for line in io.StringIO(text, newline=None))
    try:
        refuse_binary(Path("-"), text.encode(), "UTF-8")
        return [*map(_content, read_text_lines(Intake(Path("-"), ReadOptions(), "gold"), lines))]
    except InputError:
        return None


def _content(sentence: Sentence) -> object:
    return sentence.tokens, [(m.first, m.last, m.type) for m in sentence.mentions]
