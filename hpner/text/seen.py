"""What a model has met, as 32-bit hashes. They say whether a text was seen, and give none."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from hpner.text.sentences import Sentence

Hashes = NDArray[np.uint32]
RECURRING_SHARE = 0.05  # of the tokens
_ARRAYS = ("train", "dev", "mentions")


@dataclass(frozen=True, eq=False)
class Seen:
    """`train` and `dev` are of sentences, and `mentions` of the training mentions' words.

    It `is_partial` for an ensemble with a member that keeps no such record.
    """

    train: Hashes
    dev: Hashes
    mentions: Hashes
    is_partial: bool = field(default=False, kw_only=True)

    @classmethod
    def of(cls, train: Sequence[Sentence], dev: Sequence[Sentence]) -> "Seen":
        names = (s.tokens[m.first : m.last + 1] for s in train for m in s.mentions)
        texts = ((s.tokens for s in train), (s.tokens for s in dev), names)
        return cls(*(np.unique(hashes(each)) for each in texts))

    @classmethod
    def union(cls, each: Iterable["Seen | None"]) -> "Seen | None":
        """Of those that are known."""
        known = [seen.arrays.values() for seen in each if seen]
        parts = (np.unique(np.concatenate(part)) for part in zip(*known, strict=True))
        return cls(*parts) if known else None

    @classmethod
    def pooled(cls, members: Sequence["Seen | None"], dev: Sequence[int]) -> "Seen | None":
        """`dev` holds the hashes of the sentences on which the ensemble itself was fitted."""
        none = np.empty(0, np.uint32)
        own = cls(none, np.array(dev, np.uint32), none) if dev else None
        seen = cls.union([*members, own])
        return seen and replace(seen, is_partial=not all(members))

    @property
    def arrays(self) -> dict[str, Hashes]:
        return {name: getattr(self, name) for name in _ARRAYS}


def hashes(texts: Iterable[Sequence[str]]) -> Hashes:
    """White space is left out, so that how the text was split does not matter."""
    joined = ("".join("".join(tokens).split()).encode(errors="replace") for tokens in texts)
    return np.array([*map(zlib.crc32, joined)], dtype=np.uint32)
