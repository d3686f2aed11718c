"""What a model has met, as 32-bit hashes. They say whether a text was seen, and give none."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from hpner.text.sentences import Sentence

Hashes = NDArray[np.uint32]
RECURRING_SHARE = 0.05  # of the tokens


@dataclass(frozen=True, eq=False)
class Seen:
    """The hashes of a model's train and dev sentences, and of its training mentions' names."""

    train: Hashes
    dev: Hashes
    mentions: Hashes
    is_partial: bool = field(default=False, kw_only=True)  # an ensemble's member keeps no record

    @classmethod
    def of(cls, train: Sequence[Sentence], dev: Sequence[Sentence]) -> "Seen":
        return cls(
            np.unique(hashes(sentence.tokens for sentence in train)),
            np.unique(hashes(sentence.tokens for sentence in dev)),
            np.unique(hashes(s.name_of(mention) for s in train for mention in s.mentions)),
        )

    @classmethod
    def union(cls, records: Iterable["Seen | None"]) -> "Seen | None":
        """Join the records that are known, or give None if none is."""
        known = [seen.arrays.values() for seen in records if seen]
        joined = [np.unique(np.concatenate(arrays)) for arrays in zip(*known, strict=True)]
        return cls(*joined) if known else None

    @classmethod
    def pooled(cls, members: Sequence["Seen | None"], dev: Sequence[int]) -> "Seen | None":
        """Give an ensemble's record. `dev` holds the hashes of the sentences it was fitted on."""
        empty = np.empty(0, np.uint32)
        fitted = cls(empty, np.array(dev, np.uint32), empty) if dev else None
        seen = cls.union([*members, fitted])
        return seen and replace(seen, is_partial=not all(members))

    @property
    def arrays(self) -> dict[str, Hashes]:
        return {"train": self.train, "dev": self.dev, "mentions": self.mentions}


def hashes(texts: Iterable[Sequence[str]]) -> Hashes:
    """Hash each text without its white space, so that how it was split does not matter."""
    joined = ("".join("".join(tokens).split()).encode(errors="replace") for tokens in texts)
    return np.array([zlib.crc32(text) for text in joined], dtype=np.uint32)
