"""BERT's encoder (Devlin et al. 2019) in torch, with a learnt vector for each word's case."""

import math

import torch
from jaxtyping import Float, Int
from torch import Tensor, nn
from torch.nn import functional

from hpner.networks.neural.encoder import dropout
from hpner.networks.neural.small.cased_pieces import CASE_STRIDE, CASE_TESTS
from hpner.networks.neural.small.sizes import BertSizes

_DROPOUT = 0.1
_HIDDEN_SHARE = 0.08


class Bert(nn.Module):
    """It takes each piece as one number: its own, plus `CASE_STRIDE` times its word's case.

    `onnx_bert` computes the same from the same weights.
    """

    def __init__(self, sizes: BertSizes) -> None:
        super().__init__()
        self.pieces = nn.Parameter(torch.empty(sizes.vocabulary, sizes.hidden), requires_grad=False)
        self.cases = nn.Parameter(torch.empty(len(CASE_TESTS) + 1, sizes.hidden))
        self.positions = nn.Parameter(torch.empty(sizes.positions, sizes.hidden))
        self.norm = nn.LayerNorm(sizes.hidden, sizes.epsilon)
        self.layers = nn.ModuleList(_Layer(sizes) for _ in range(sizes.layers))

    def forward(
        self, ids: Int[Tensor, "window place"], mask: Int[Tensor, "window place"]
    ) -> Float[Tensor, "window place hidden"]:
        pieces = functional.embedding(ids % CASE_STRIDE, self.pieces)
        if self.training:  # so that it learns to tell a name by its context too
            pieces = pieces * torch.rand_like(pieces[..., :1]).ge_(_HIDDEN_SHARE)
        cases = functional.embedding(ids // CASE_STRIDE, self.cases)
        states: Tensor = self.norm(pieces + cases + self.positions[: ids.shape[1]])
        states = dropout(states, _DROPOUT, self.training)
        hiding = torch.where(mask.bool(), 0.0, -math.inf)[:, None, None]
        for layer in self.layers:
            states = layer(states, hiding)
        return states


class _Layer(nn.Module):
    def __init__(self, sizes: BertSizes) -> None:
        super().__init__()
        self._heads = sizes.heads
        self.attend = nn.Linear(sizes.hidden, 3 * sizes.hidden)  # queries, keys and values
        self.mix = nn.Linear(sizes.hidden, sizes.hidden)
        self.mixed_norm = nn.LayerNorm(sizes.hidden, sizes.epsilon)
        self.widen = nn.Linear(sizes.hidden, sizes.inner)
        self.narrow = nn.Linear(sizes.inner, sizes.hidden)
        self.norm = nn.LayerNorm(sizes.hidden, sizes.epsilon)

    def forward(self, states: Tensor, hiding: Tensor) -> Tensor:
        by_head = self.attend(states).unflatten(2, (3, self._heads, -1)).permute(2, 0, 3, 1, 4)
        queries, keys, values = by_head.unbind()
        # In bfloat16 on a CPU, this is three times as fast as scaled_dot_product_attention.
        matches = queries / math.sqrt(keys.shape[-1]) @ keys.mT
        attended = (matches + hiding.to(matches.dtype)).softmax(dim=-1) @ values
        states = self.mixed_norm(states + self.mix(attended.transpose(1, 2).flatten(2)))
        change = self.narrow(functional.gelu(self.widen(states)))
        normal: Tensor = self.norm(states + dropout(change, _DROPOUT, self.training))
        return normal
