"""The records that `tag` and `convert` write, read by their known keys, which is far quicker.

A record with anything unusual in it is read as a plain record, which finds and words its faults.
"""

import sys
from typing import Annotated

import msgspec

from hpner.corpus.reading.source_file import MOST_TOKENS, SourceFile
from hpner.text.sentences import Mention, Sentence, Source, shared_offsets

_Place = Annotated[int, msgspec.Meta(ge=0)]
_Score = Annotated[float, msgspec.Meta(ge=-1e300, le=1e300)]


class _Token(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    text: Annotated[str, msgspec.Meta(min_length=1)]
    start: _Place
    end: _Place
    id: int


class _Span(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    start: int
    end: int
    token_start: _Place
    token_end: _Place
    label: str
    score: _Score | None = None


class _Meta(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    file: str | msgspec.UnsetType = msgspec.UNSET
    document: _Place | None = None
    start: int | None = None


class _Record(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    text: str
    tokens: Annotated[list[_Token], msgspec.Meta(min_length=1, max_length=MOST_TOKENS)]
    spans: list[_Span]
    id: str | int | None = None
    meta: _Meta = msgspec.field(default_factory=_Meta)


_DECODER = msgspec.json.Decoder(_Record)


def own_sentence(file: SourceFile, line: str, number: int) -> Sentence | None:
    """Read a line of JSON as one of hpner's records, or give None if it is no plain case of one."""
    try:
        record = _DECODER.decode(line)
    except ValueError:
        return None
    mentions = _mentions(record)
    if mentions is None or not _are_in_text(record.tokens, record.text):
        return None
    words = tuple([sys.intern(token.text) for token in record.tokens])
    source = None
    if record.text != " ".join(words):
        starts, ends = zip(*[(token.start, token.end) for token in record.tokens], strict=True)
        source = Source(record.text, shared_offsets(starts, ends))
    document = record.meta.document
    if document is not None and record.meta.file is not msgspec.UNSET:  # each counts its own
        document = file.document_number((record.meta.file, document))
    return Sentence(words, mentions, document, number, source)


def _are_in_text(tokens: list[_Token], text: str) -> bool:
    end = 0
    for token in tokens:
        if token.start < end or text[token.start : token.end] != token.text:
            return False
        end = token.end
    return end <= len(text)


def _mentions(record: _Record) -> tuple[Mention, ...] | None:
    """Give the mentions, if they are in order, apart, and on their tokens' edges."""
    tokens = record.tokens
    mentions = []
    taken = 0
    for span in record.spans:
        first, last, type_ = span.token_start, span.token_end, span.label.strip()
        if not (taken <= first <= last < len(tokens) and type_):
            return None
        if span.start != tokens[first].start or span.end != tokens[last].end:
            return None
        mentions.append(Mention(first, last, sys.intern(type_), span.score))
        taken = last + 1
    return tuple(mentions)
