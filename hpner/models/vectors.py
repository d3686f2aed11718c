"""Frozen word vectors. A word's vector is the mean of its pieces', so unseen words have one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import torch
from jaxtyping import Float, Int8
from tokenizers import Tokenizer
from torch import Tensor

_SHORTEST_NAME = 3


@dataclass(frozen=True, eq=False)
class PieceTable:
    """Whole numbers with a scale for each row, and the tokenizer that picks its rows."""

    tokenizer_json: str
    levels: Int8[Tensor, "piece size"]
    scales: Float[Tensor, " piece"]

    @classmethod
    def quantized(
        cls, tokenizer_json: str, table: Float[Tensor, "piece size"], largest: int = 127
    ) -> "PieceTable":
        scales = table.abs().amax(dim=1).clamp(min=1e-12) / largest
        levels = (table / scales[:, None]).round().to(torch.int8)
        return cls(tokenizer_json, levels.contiguous(), scales)

    def whole_words(self) -> list[str]:
        """Those that are one piece."""
        pieces = [[piece] for piece in range(self._tokenizer.get_vocab_size())]
        words = [word.strip() for word in self._tokenizer.decode_batch(pieces)]
        encodings = self._tokenizer.encode_batch_fast(words, add_special_tokens=False)
        return [w for w, own, e in zip(words, pieces, encodings, strict=True) if e.ids == own]

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_str(self.tokenizer_json)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    def __call__(self, words: Sequence[str]) -> Float[Tensor, "word size"]:
        encodings = self._tokenizer.encode_batch_fast(list(words), add_special_tokens=False)
        pieces = [encoding.ids for encoding in encodings]
        flat = torch.tensor([piece for word in pieces for piece in word], dtype=torch.long)
        used, positions = flat.unique(return_inverse=True)
        offsets = torch.tensor([0, *accumulate(map(len, pieces[:-1]))])
        rows = self.levels[used] * self.scales[used, None]
        return torch.nn.functional.embedding_bag(positions, rows, offsets, mode="mean")


@dataclass(frozen=True, eq=False)
class WordVectors:
    """A word's vectors from each table, end to end."""

    tables: tuple[PieceTable, ...]
    origin: str

    @property
    def size(self) -> int:
        return sum(table.levels.shape[1] for table in self.tables)

    def __call__(self, words: Sequence[str]) -> Float[Tensor, "word size"]:
        return torch.cat([table(words) for table in self.tables], dim=1)

    def names(self) -> list[str]:
        """The capitalized words that have a row of their own."""
        words = {word for table in self.tables for word in table.whole_words()}
        return sorted(w for w in words if w.istitle() and w.isalpha() and len(w) >= _SHORTEST_NAME)
