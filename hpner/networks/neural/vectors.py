"""Frozen word vectors. A word's vector is the mean of its pieces', so unseen words have one."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import ClassVar

import numpy as np
from jaxtyping import Float, Int8
from tokenizers import Tokenizer

from hpner.structs.arrays import Array, as_float32, library, mean_of_bags, take_rows

_SPREAD = 0.5  # the standard deviation that the encoder's initial weights suit
_WORDS_KEPT = 2**16


def plain_tokenizer(tokenizer_json: str) -> Tokenizer:
    """Load a tokenizer that neither pads nor cuts, whatever was stored with it."""
    tokenizer = Tokenizer.from_str(tokenizer_json)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def as_in_running_text(tokenizer_json: str) -> str:
    """Make a tokenizer give a lone word the pieces that it has after a space.

    One that does so already stays as it is, and with it the digests of what is stored.
    """
    parts = json.loads(tokenizer_json)
    steps = (parts["pre_tokenizer"] or {}).get("pretokenizers", [])
    for step in steps[1:]:
        if step.get("add_prefix_space"):  # it would go before each part of a word
            step["add_prefix_space"] = False
            tokenizer_json = json.dumps(parts)

    tokenizer = plain_tokenizer(tokenizer_json)
    alone = tokenizer.encode("word", add_special_tokens=False).ids
    if tokenizer.encode("a word", add_special_tokens=False).ids[-len(alone) :] == alone:
        return tokenizer_json
    normalizers = [{"type": "Prepend", "prepend": " "}, *filter(None, [parts["normalizer"]])]
    return json.dumps(parts | {"normalizer": {"type": "Sequence", "normalizers": normalizers}})


def rescaled(rows: Float[Array, "row size"], spread: Array) -> Array:
    """Scale some rows for the encoder. `spread` is the standard deviation of their whole table."""
    return (rows * _SPREAD / spread.clamp(min=1e-12)).float()


def in_levels(table: Float[Array, "row size"], largest: int) -> tuple[Array, Array]:
    """Round each row to whole numbers up to `largest`, and give those and the rows' scales."""
    scales = table.abs().amax(dim=1).clamp(min=1e-12) / largest
    return (table / scales[:, None]).round().to(library(table).int8).contiguous(), scales


@dataclass(frozen=True, eq=False)
class PieceTable:
    """A table of whole numbers with a scale for each row, and the tokenizer that picks its rows."""

    largest_level: ClassVar[int] = 127

    tokenizer_json: str
    levels: Int8[Array, "piece size"]
    scales: Float[Array, " piece"]

    @classmethod
    def quantized(cls, tokenizer_json: str, table: Float[Array, "piece size"]) -> "PieceTable":
        return cls(tokenizer_json, *in_levels(table, cls.largest_level))

    @cached_property
    def _pieces(self) -> Callable[[str], list[int]]:
        encode = plain_tokenizer(self.tokenizer_json).encode
        return lru_cache(_WORDS_KEPT)(lambda word: encode(word, add_special_tokens=False).ids)

    def __call__(self, words: Sequence[str]) -> Float[Array, "word size"]:
        pieces = [self._pieces(word) for word in words]
        sizes = np.fromiter(map(len, pieces), np.int64, len(pieces))
        flat = np.fromiter(chain.from_iterable(pieces), np.int64)
        used, positions = np.unique(flat, return_inverse=True)
        chosen = library(self.levels).asarray(used)
        rows = as_float32(take_rows(self.levels, chosen)) * self.scales[chosen, None]
        return mean_of_bags(rows, positions, sizes)


@dataclass(frozen=True, eq=False)
class WordVectors:
    """Tables that give a word one vector each, joined end to end."""

    tables: tuple[PieceTable, ...]
    origin: str

    @property
    def size(self) -> int:
        return sum(table.levels.shape[1] for table in self.tables)

    def __call__(self, words: Sequence[str]) -> Float[Array, "word size"]:
        parts = [table(words) for table in self.tables]
        joined: Array = library(parts[0]).concat(parts, 1)
        return joined
