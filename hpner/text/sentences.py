"""Sentences and their mentions. Mentions are the truth, and tags only an encoding of them."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from hpner.system.errors import InputError

HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
NEW_TEXT = "\n\n"  # so that two texts never run together

TokenOffsets = Sequence[tuple[int, int]]  # each token's start and exclusive end


@dataclass(frozen=True, slots=True)
class Mention:
    """A typed run of tokens. `last` is inclusive, and a gold mention has no score.

    One from text that was split otherwise `is_ragged` if its edges are not these tokens' own.
    """

    first: int
    last: int
    type: str
    score: float | None = None
    is_ragged: bool = field(default=False, repr=False)

    def shifted(self, by: int) -> "Mention":
        return Mention(self.first + by, self.last + by, self.type, self.score, self.is_ragged)


class Invented(NamedTuple):
    """A string that a system gave as a mention, and that is not in the text."""

    text: str
    type: str
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Source:
    """Untokenized text, with each token's start and exclusive end in it."""

    text: str
    offsets: tuple[tuple[int, int], ...]
    before: str | None = None  # the white space before it, if the file has raw text and no tokens
    start: int | None = None  # of the text, in its file or record

    def extent(self, first: int, last: int) -> tuple[int, int]:
        """Give the start and the exclusive end of a run of tokens."""
        return self.offsets[first][0], self.offsets[last][1]


@dataclass(frozen=True, slots=True)
class Sentence:
    """Tokens and their mentions, in text order. Those overlap only where a user keeps overlaps."""

    tokens: tuple[str, ...]
    mentions: tuple[Mention, ...] = ()
    document: int | None = None  # None where the file marks no documents
    line: int | None = None  # on which it starts
    source: Source | None = None
    pos: tuple[str, ...] | None = None  # each token's part of speech, if the file has it
    chunk: tuple[str, ...] | None = None  # and its chunk tag
    invented: tuple[Invented, ...] = ()  # on the first sentence of the record that lists them
    id: str | int | None = field(default=None, repr=False)  # of a record that is to be tagged

    @property
    def is_raw(self) -> bool:
        """Whether its tokens only place the labels, so that a model must split its text afresh."""
        return self.source is not None and self.source.before is not None

    def text_and_offsets(self) -> Source:
        """Give the text that the tokens came from, or else the tokens joined by one space."""
        if self.source is not None:
            return self.source
        offsets = []
        start = 0
        for token in self.tokens:
            offsets.append((start, start + len(token)))
            start += len(token) + 1
        return Source(" ".join(self.tokens), tuple(offsets))

    def offsets_from(self, shift: int) -> TokenOffsets:
        """Give its tokens' offsets in a longer text, in which it starts at `shift`."""
        return [(shift + start, shift + end) for start, end in self.text_and_offsets().offsets]

    def name_of(self, mention: Mention) -> tuple[str, ...]:
        return self.tokens[mention.first : mention.last + 1]


def shared_offsets(starts: Iterable[int], ends: Iterable[int]) -> tuple[tuple[int, int], ...]:
    """Pair tokens' starts with their ends. Sentences share equal pairs, which saves much memory."""
    return tuple(map(_pair, starts, ends))


@lru_cache(maxsize=20_000)
def _pair(start: int, end: int) -> tuple[int, int]:
    return start, end


def types_of(sentences: Iterable[Sentence]) -> tuple[str, ...]:
    return tuple(sorted({m.type for sentence in sentences for m in sentence.mentions}))


def tokens_and_mentions(sentences: Iterable[Sentence]) -> list[object]:
    """Give the part of a corpus that is the same in any file layout or tag scheme."""
    return [(s.tokens, [(m.first, m.last, m.type) for m in s.mentions]) for s in sentences]


def fingerprint(sentences: Sequence[Sentence]) -> str:
    return hashlib.sha256(json.dumps(tokens_and_mentions(sentences)).encode()).hexdigest()


class Span(NamedTuple):
    """A mention as a file writes it down, by characters and not by tokens."""

    start: int
    end: int  # exclusive
    type: str
    line: int
    score: float | None = None
    quote: str | None = None  # the file's own copy of its text

    def trimmed(self, text: str) -> "Span":
        inside = text[self.start : self.end]
        if not inside.strip():
            raise InputError(f"the span {self.start} to {self.end} holds only white space")
        if len(inside.strip()) == self.end - self.start:
            return self
        start = self.start + len(inside) - len(inside.lstrip())
        return self._replace(start=start, end=start + len(inside.strip()))


def unsplit(text: str, document: int) -> Sentence:
    """Wrap a raw text that is only to be tagged. It has no tokens until a model splits it."""
    return Sentence((), document=document, source=Source(text, (), before=NEW_TEXT))
