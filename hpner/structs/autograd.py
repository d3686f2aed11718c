"""The gradient of a log partition is its marginals, so torch differentiates no loop."""

from typing import Any

import torch
from torch import Tensor

from hpner.structs.backend import Expectations


class LogPartition(torch.autograd.Function):
    """The log partition as a function of `inputs`: the scores, transitions, edges and bounds."""

    @staticmethod
    def forward(ctx: Any, expected: Expectations, sentence: Tensor, *inputs: Tensor) -> Tensor:
        ctx.expected, ctx.sentence = expected, sentence
        return expected.log_partition.to(inputs[0].dtype, copy=True)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        _, labels, transitions, edges, bounds = ctx.expected
        by_token = upstream.index_select(0, ctx.sentence)[:, None]
        by_transition = (upstream[:, None, None] * transitions).sum(dim=0)
        by_edge = None if edges is None else by_token * edges
        by_bound = None if bounds is None else by_token[:, None] * bounds
        return None, None, by_token * labels, by_transition, by_edge, by_bound
