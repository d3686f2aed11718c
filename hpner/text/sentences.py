"""Spans are the truth; tags are only an encoding of them."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hpner.system.errors import InputError

HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
NEW_TEXT = "\n\n"  # so that two texts never run together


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


@dataclass(frozen=True, slots=True)
class Source:
    """Untokenized text, with each token's start and exclusive end in it.

    `before` is the white space that comes before it, if the file has raw text and no tokens.
    """

    text: str
    offsets: tuple[tuple[int, int], ...]
    before: str | None = None
    start: int | None = None  # of the text, in its file or record


@dataclass(frozen=True, slots=True)
class Sentence:
    """Tokens and their mentions, which are in text order and never overlap.

    `document` is None where the file marks no documents; `line` is where the sentence starts.
    `pos` and `chunk` are each token's part of speech and chunk tag, where the file has them.
    """

    tokens: tuple[str, ...]
    mentions: tuple[Mention, ...] = ()
    document: int | None = None
    line: int | None = None
    source: Source | None = None
    pos: tuple[str, ...] | None = None
    chunk: tuple[str, ...] | None = None

    @property
    def is_raw(self) -> bool:
        """Whether its tokens only place the labels, so that a model must split its text afresh."""
        return self.source is not None and self.source.before is not None

    def text_and_offsets(self) -> Source:
        """The text that the tokens came from, or else the tokens joined by one space."""
        if self.source is not None:
            return self.source
        offsets = []
        start = 0
        for token in self.tokens:
            offsets.append((start, start + len(token)))
            start += len(token) + 1
        return Source(" ".join(self.tokens), tuple(offsets))


def types_of(sentences: Iterable[Sentence]) -> tuple[str, ...]:
    return tuple(sorted({m.type for sentence in sentences for m in sentence.mentions}))


def fingerprint(sentences: Sequence[Sentence]) -> str:
    """A digest of tokens and mentions, the same for any file layout or tag scheme."""
    content = [(s.tokens, [(m.first, m.last, m.type) for m in s.mentions]) for s in sentences]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


class Span(NamedTuple):
    """`end` is exclusive. `line` is where it is written down, and `quote` its copy of the text."""

    start: int
    end: int
    type: str
    line: int
    score: float | None = None
    quote: str | None = None

    def trimmed(self, text: str) -> "Span":
        inside = text[self.start : self.end]
        if not inside.strip():
            raise InputError(f"the span {self.start} to {self.end} holds only white space")
        start = self.start + len(inside) - len(inside.lstrip())
        return self._replace(start=start, end=start + len(inside.strip()))


def unsplit(text: str, document: int) -> Sentence:
    """Wrap a raw text that is only to be tagged. It has no tokens until a model splits it."""
    return Sentence((), document=document, source=Source(text, (), before=NEW_TEXT))
