"""Reading words with a transformer: its pieces, in overlapping windows, and back to words."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from jaxtyping import Float, Int
from tokenizers import Tokenizer

from hpner.networks.batch_sizes import in_batches_that_fit
from hpner.networks.neural.vectors import plain_tokenizer
from hpner.structs.arrays import Array, Device, add_to_rows, as_float32, library
from hpner.structs.packing import Ints, Packing, ranges

SEPARATOR = ""  # a word that stands for the end of a sentence, as no token is empty
_LONGEST_WINDOW = 512
_WORDS_KEPT = 2**17
_PIECES_PER_CUDA_BATCH = 16_000

Forward = Callable[[Int[Array, "window place"], Int[Array, "window place"]], Array]
Advance = Callable[[float], object]  # it hears the share that is done


class Window(NamedTuple):
    """The pieces from `start` to `stop`, of which it answers for those from `first` to `beyond`."""

    start: int
    stop: int
    first: int
    beyond: int


def windows_over(start: int, stop: int, size: int) -> list[Window]:
    """Lay windows that overlap by a quarter or more. A piece takes the one centred nearest it."""
    stride = max(1, size - size // 4)
    count = 1 + max(0, math.ceil((stop - start - size) / stride))
    starts = np.linspace(start, max(start, stop - size), count).round().astype(int)
    edges = [start, *((starts[:-1] + starts[1:] + size) // 2).tolist(), stop]
    return [
        Window(begin, min(begin + size, stop), first, beyond)
        for begin, (first, beyond) in zip(starts.tolist(), pairwise(edges), strict=True)
    ]


@dataclass(frozen=True)
class WordPieces:
    """A transformer's tokenizer, and the way in which words are read through it."""

    tokenizer_json: str
    longest: int  # how many pieces the model takes at once, its special ones included
    unknown: int
    padding: int
    cpu_batch: ClassVar[int] = 1_000  # pieces

    @classmethod
    def of(cls, tokenizer: Any, config: Any) -> "WordPieces":
        """Take what is needed from a tokenizer and a configuration of transformers'."""
        positions = getattr(config, "max_position_embeddings", None) or 0
        if positions <= 0:  # XLNet says -1 for no limit
            positions = _LONGEST_WINDOW
        # Some models, such as RoBERTa, start counting their positions at 2.
        longest = min(tokenizer.model_max_length, positions - 2, _LONGEST_WINDOW)
        unknown = tokenizer.unk_token_id or 0
        padding = tokenizer.pad_token_id or 0
        return cls(tokenizer.backend_tokenizer.to_str(), longest, unknown, padding)

    def read(
        self,
        runs: Sequence[Sequence[str]],
        forward: Forward,
        pooling: Literal["first", "mean"],
        device: Device,
        advance: Advance | None,
    ) -> Float[Array, "word output"]:
        """Read each run of words on its own. `forward` takes pieces and their mask.

        With no `device`, all arrays are numpy's.
        """
        ids, sizes = self._pieces([word for run in runs for word in run])
        word_of = np.repeat(np.arange(len(sizes)), sizes)
        word_starts = np.append(0, sizes.cumsum())
        is_first = np.arange(len(ids)) == word_starts[word_of]
        weights = (is_first if pooling == "first" else 1 / sizes[word_of]).astype(np.float32)
        bounds = word_starts[np.cumsum([0, *map(len, runs)])].tolist()
        before, after = self._frame
        size = self.longest - len(before) - len(after)
        windows = [w for start, stop in pairwise(bounds) for w in windows_over(start, stop, size)]
        lengths = np.array([len(before) + w.stop - w.start + len(after) for w in windows])
        packing = Packing(lengths, device)

        def read_batches(batch_size: int) -> Array:
            groups = packing.groups(batch_size)
            words: Array | None = None
            for done, group in enumerate(groups, start=1):
                starts, stops, firsts, beyonds = np.array([windows[index] for index in group]).T
                mask = np.arange(lengths[group].max()) < lengths[group, None]
                padded = np.full(mask.shape, self.padding)
                framed = []
                for start, stop in zip(starts, stops, strict=True):
                    framed += [before, ids[start:stop], after]
                padded[mask] = np.concatenate(framed)
                outputs = forward(packing.tensor(padded), packing.tensor(mask.astype(np.int64)))
                outputs = outputs.reshape(mask.size, -1)

                rows = np.arange(len(group)) * mask.shape[1] + len(before)
                pieces = ranges(firsts, beyonds - firsts)
                places = ranges(rows + firsts - starts, beyonds - firsts)
                piece_vectors = as_float32(outputs[packing.tensor(places)])
                shares = piece_vectors * packing.tensor(weights[pieces, None])
                if words is None:
                    shape = len(sizes), shares.shape[1]
                    words = library(shares).zeros(shape, dtype=shares.dtype, device=shares.device)
                add_to_rows(words, packing.tensor(word_of[pieces]), shares)
                if advance:
                    advance(done / len(groups))
            assert words is not None
            return words

        is_gpu = device is not None and device.type == "cuda"
        batch_size = _PIECES_PER_CUDA_BATCH if is_gpu else self.cpu_batch
        return in_batches_that_fit(read_batches, batch_size)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = plain_tokenizer(self.tokenizer_json)
        tokenizer.encode_special_tokens = True  # a user's "[SEP]" is text
        return tokenizer

    @cached_property
    def _frame(self) -> tuple[Ints, Ints]:
        """The special pieces before a window's own, and after them."""
        probe = self._tokenizer.encode(["a"], is_pretokenized=True)
        ids = np.array(probe.ids)
        inside = np.flatnonzero([word == 0 for word in probe.word_ids])
        return ids[: inside[0]], ids[inside[-1] + 1 :]

    def _pieces(self, words: Sequence[str]) -> tuple[Ints, Ints]:
        """Give all the pieces, and how many each word has."""
        pieces = list(map(self._known_pieces, words))
        sizes = np.fromiter(map(len, pieces), np.int64, len(pieces))
        return np.fromiter(chain.from_iterable(pieces), np.int64), sizes

    @cached_property
    def _known_pieces(self) -> Callable[[str], list[int]]:
        return lru_cache(_WORDS_KEPT)(self.pieces_of)

    def pieces_of(self, word: str) -> list[int]:
        """Give a word's pieces. A word with none stands as unknown."""
        if word == SEPARATOR:
            _, after = self._frame
            return after[:1].tolist() or [self.unknown]
        encoding = self._tokenizer.encode([word], is_pretokenized=True, add_special_tokens=False)
        return encoding.ids or [self.unknown]
