"""What a back end takes and must provide. `Lattice` derives everything else."""

from typing import NamedTuple, Protocol

from jaxtyping import Float, Int
from torch import Tensor
from torch.nn import functional

from hpner.structs.packing import Packing, Segmentation


class Edges(NamedTuple):
    """Scores of transitions that differ from token to token.

    Entering a token by the transition from `a` to `b` adds that token's score in `columns[a, b]`.
    Transitions may share a column, and -1 is none.
    """

    scores: Float[Tensor, "token column"]
    columns: Int[Tensor, "label label"]

    def padded(self) -> Float[Tensor, "token column+1"]:
        """With zeros where -1 points."""
        return functional.pad(self.scores, (0, 1))


class Potentials(NamedTuple):
    """A segment scores the sum of its tokens' scores, and a transition joins two segments.

    The last row and column of `transitions` are the sentence's start and end, and -inf forbids
    a transition. `max_widths` caps each label's segments. With `bounds`, a segment also scores its
    first token's [0] and its last token's [1].
    """

    scores: Float[Tensor, "token label"]
    transitions: Float[Tensor, "label+1 label+1"]
    max_widths: tuple[int, ...]
    packing: Packing
    edges: Edges | None = None
    bounds: Float[Tensor, "token 2 label"] | None = None


class Margin(NamedTuple):
    """By label: what a segment that `gold` lacks costs, and what lacking one of gold's does.

    Back ends refund the second for each gold segment found, which is the same up to a constant.
    """

    gold: Segmentation
    costs: Float[Tensor, "sentence 2 label"]


class Expectations(NamedTuple):
    """The log partition, and its gradients with respect to each kind of score."""

    log_partition: Float[Tensor, " sentence"]
    labels: Float[Tensor, "token label"]
    transitions: Float[Tensor, "sentence label+1 label+1"]
    edges: Float[Tensor, "token column"] | None
    bounds: Float[Tensor, "token 2 label"] | None


class Backend(Protocol):
    """Works without gradients, and in float64, which a sentence of 1,000 tokens needs."""

    def best_path(self, potentials: Potentials, margin: Margin | None) -> Segmentation:
        """Ties go to the lower label and then the shorter segment, from the end backwards."""

    def expectations(self, potentials: Potentials, margin: Margin | None) -> Expectations: ...

    def surroundings(
        self, potentials: Potentials, tokens: Int[Tensor, "2 query"], labels: Int[Tensor, "2 query"]
    ) -> Float[Tensor, " query"]:
        """The log mass of all before one segment and all after another, less the log partition.

        Row 0 is where the one starts and row 1 where the other ends, in the same sentence. The
        transitions to and from them count. Queries are in the order of their sentences.
        """
