"""Turning words into arrays. Work on a word is done once, however often it occurs."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np
from jaxtyping import Float, Int

from hpner.networks.neural.vectors import WordVectors
from hpner.structs.arrays import Array, Device, as_float32, take_rows
from hpner.structs.packing import Ints, Packing, ranges
from hpner.text.sentences import Sentence
from hpner.text.tokens import numbered_words, token_counts

# Code points are folded, not listed, so any script works and no alphabet is stored.
CHARACTER_BUCKETS = 1536
_SHAPE_TESTS = (str.isupper, str.islower, str.isdigit, str.isalpha)
_EDGE = CHARACTER_BUCKETS + len(_SHAPE_TESTS) + 1
CHARACTER_SYMBOLS = _EDGE + 1


@dataclass(frozen=True, eq=False)
class Batch:
    """Some sentences, as a vector for each token."""

    packing: Packing
    vectors: Float[Array, "token size"]


@dataclass(frozen=True, eq=False)
class SpeltBatch(Batch):
    """Some sentences, also as indices into their distinct words.

    `characters` holds each word's (bucket, shape) pairs between two edge symbols, and `centres`
    indexes all but the edges. `grid` is each direction's tokens in reading order, padded at the
    end, and `cells` is where each token lies in that grid once it is flattened.
    """

    characters: Int[Array, "symbol 2"]
    centres: Int[Array, " character"]
    word_starts: Int[Array, " word"]
    words: Int[Array, " token"]
    grid: Int[Array, "2 position sentence"]
    cells: Int[Array, "2 token"]


class Batched(Protocol):
    """Sentences that a network reads in batches."""

    packing: Packing

    def groups(
        self, tokens_per_batch: int, generator: np.random.Generator | None = None
    ) -> list[Ints]:
        """Deal the sentences' indices into batches, which are shuffled if there is a generator."""

    def batch(self, sentences: Ints) -> Batch:
        """Give one of the latest groups as a batch."""


class IndexedText:
    """Sentences prepared once, from which any batch is a few array look-ups.

    An array of `vectors` has a row for each token. With no `device`, all arrays are numpy's.
    """

    def __init__(
        self, sentences: Sequence[Sentence], vectors: WordVectors | Array, device: Device
    ) -> None:
        words, self._words = numbered_words(sentences, partial(unicodedata.normalize, "NFC"))
        self.packing = Packing(token_counts(sentences), device)
        self._has_word_rows = isinstance(vectors, WordVectors)
        if isinstance(vectors, WordVectors):
            vectors = vectors(words) if device is None else vectors(words).to(device)
        self._vectors = vectors
        self._word_sizes = np.fromiter(map(len, words), np.int64, len(words))
        self._word_starts = _starts(self._word_sizes + 2)
        spelt = "".join(words).encode("utf-32-le", "surrogatepass")
        codes, places = np.unique(np.frombuffer(spelt, np.uint32), return_inverse=True)
        self._characters = np.full((len(places) + 2 * len(words), 2), _EDGE)
        inside = ranges(self._word_starts + 1, self._word_sizes)
        self._characters[inside] = np.array([_symbols(chr(code)) for code in codes])[places]

    def batch(self, sentences: Ints) -> SpeltBatch:
        packing = self.packing.take(sentences)
        tokens = self.packing.tokens_of(sentences)
        rows = self._words[tokens] if self._has_word_rows else tokens
        vectors = as_float32(take_rows(self._vectors, packing.tensor(rows)))
        distinct, words = np.unique(self._words[tokens], return_inverse=True)
        sizes = self._word_sizes[distinct]
        characters = self._characters[ranges(self._word_starts[distinct], sizes + 2)]
        centres = ranges(_starts(sizes + 2) + 1, sizes)
        arrays = (characters, centres, _starts(sizes), words, *_grid(packing))
        return SpeltBatch(packing, vectors, *map(packing.tensor, arrays))

    def groups(
        self, tokens_per_batch: int, generator: np.random.Generator | None = None
    ) -> list[Ints]:
        return self.packing.groups(tokens_per_batch, generator)


def _symbols(character: str) -> tuple[int, int]:
    """Give a character's bucket, whatever its case, and its shape: the first test it passes."""
    passed = (index for index, test in enumerate(_SHAPE_TESTS) if test(character))
    shape = next(passed, len(_SHAPE_TESTS))
    return ord(character.lower()[0]) % CHARACTER_BUCKETS, CHARACTER_BUCKETS + shape


def _grid(packing: Packing) -> tuple[Ints, Ints]:
    """Give a `SpeltBatch`'s grid and cells."""
    lengths = packing.lengths
    count = len(lengths)
    sentence = np.repeat(np.arange(count), lengths)
    tokens = np.arange(len(sentence))
    position = tokens - packing.offsets[sentence]
    cells = np.stack([position, lengths[sentence] - 1 - position]) * count + sentence
    grid = np.zeros((2, lengths.max() * count), dtype=np.int64)
    np.put_along_axis(grid, cells, tokens, axis=1)
    return grid.reshape(2, -1, count), cells


def _starts(sizes: Ints) -> Ints:
    return np.cumsum(sizes) - sizes
