"""What a model has met, as 32-bit hashes. They say whether a text was seen, and give none."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from hpner.corpus.sentences import Sentence

Hashes = NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class Seen:
    """`train` and `dev` are of sentences, and `mentions` of the training mentions' words."""

    train: Hashes
    dev: Hashes
    mentions: Hashes

    @classmethod
    def of(cls, train: Sequence[Sentence], dev: Sequence[Sentence]) -> "Seen":
        names = (s.tokens[m.first : m.last + 1] for s in train for m in s.mentions)
        texts = ((s.tokens for s in train), (s.tokens for s in dev), names)
        return cls(*(np.unique(hashes(each)) for each in texts))

    def __or__(self, other: "Seen") -> "Seen":
        return Seen(
            *(np.union1d(getattr(self, f.name), getattr(other, f.name)) for f in fields(self))
        )


def hashes(texts: Iterable[Sequence[str]]) -> Hashes:
    """White space is left out, so that how the text was split does not matter."""
    joined = ("".join("".join(tokens).split()).encode(errors="replace") for tokens in texts)
    return np.array([*map(zlib.crc32, joined)], dtype=np.uint32)


def mostly_known(document: Sequence[Sentence], known: Hashes) -> bool:
    """By tokens, so that a few stock sentences do not make it so."""
    lengths = np.array([len(sentence.tokens) for sentence in document])
    own = hashes(sentence.tokens for sentence in document)
    is_known = np.searchsorted(known, own, "right") > np.searchsorted(known, own)
    return bool(2 * lengths[is_known].sum() > lengths.sum())
