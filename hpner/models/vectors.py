"""Frozen word vectors. A word's vector is the mean of its pieces', so unseen words have one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import torch
from jaxtyping import Float, Int8
from tokenizers import Tokenizer
from torch import Tensor


@dataclass(frozen=True, eq=False)
class WordVectors:
    """A table in 8 bits with a scale for each row, and the tokenizer that picks its rows."""

    tokenizer_json: str
    levels: Int8[Tensor, "piece size"]
    scales: Float[Tensor, " piece"]
    origin: str

    @classmethod
    def quantized(
        cls, tokenizer_json: str, table: Float[Tensor, "piece size"], origin: str
    ) -> "WordVectors":
        scales = table.abs().amax(dim=1).clamp(min=1e-12) / 127
        levels = (table / scales[:, None]).round().to(torch.int8)
        return cls(tokenizer_json, levels.contiguous(), scales, origin)

    @property
    def size(self) -> int:
        return self.levels.shape[1]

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
