"""How a small BERT is described and stored. Free of torch, so that a CPU runs it without."""

from dataclasses import dataclass

SCALES = "/scales"  # after a matrix's name, it names the scales of that matrix's rows


@dataclass(frozen=True)
class BertSizes:
    vocabulary: int
    positions: int
    hidden: int
    inner: int
    heads: int
    layers: int
    epsilon: float
