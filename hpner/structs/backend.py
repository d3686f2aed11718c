"""What a back end takes and must provide. `Lattice` derives everything else."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from jaxtyping import Float, Int

from hpner.structs.arrays import Array, library
from hpner.structs.packing import Packing, Segmentation

Queries = Int[Array, "2 query"]


class Edges(NamedTuple):
    """Scores of transitions that differ from token to token.

    Entering a token by the transition from `a` to `b` adds that token's score in `columns[a, b]`.
    Transitions may share a column, and -1 is none.
    """

    scores: Float[Array, "token column"]
    columns: Int[Array, "label label"]

    def padded(self) -> Float[Array, "token column+1"]:
        """Give the scores with a last column of zeros, to which -1 points."""
        xp = library(self.scores)
        return xp.concat([self.scores, xp.zeros_like(self.scores[:, :1])], 1)


@dataclass(frozen=True, eq=False)
class Potentials:
    """The scores of all paths. A segment sums its tokens', and a transition joins two segments.

    The last row and column of `transitions` are the sentence's start and end, and -inf forbids
    a transition. `max_widths` caps each label's segments. With `bounds`, a segment also scores its
    first token's [0] and its last token's [1].
    """

    scores: Float[Array, "token label"]
    transitions: Float[Array, "label+1 label+1"]
    max_widths: tuple[int, ...]
    packing: Packing
    edges: Edges | None = None
    bounds: Float[Array, "token 2 label"] | None = None


class Margin(NamedTuple):
    """The costs, by label, of a segment that `gold` lacks, and of missing one of gold's.

    Back ends refund the second for each gold segment found, which is the same up to a constant.
    """

    gold: Segmentation
    costs: Float[Array, "sentence 2 label"]


class Expectations(NamedTuple):
    """The log partition, and its gradients with respect to each kind of score."""

    log_partition: Float[Array, " sentence"]
    labels: Float[Array, "token label"]
    transitions: Float[Array, "sentence label+1 label+1"]
    edges: Float[Array, "token column"] | None
    bounds: Float[Array, "token 2 label"] | None


class Backend(Protocol):
    """The recursions, without gradients and in float64, which a sentence of 1,000 tokens needs."""

    def best_path(self, potentials: Potentials, margin: Margin | None) -> Segmentation:
        """Find the best path. Ties go to the lower label, then the shorter segment, last first."""

    def expectations(self, potentials: Potentials, margin: Margin | None) -> Expectations: ...

    def surroundings(self, potentials: Potentials, tokens: Queries, labels: Queries) -> Array:
        """Give the log mass before one segment and after another, less the log partition.

        Row 0 is where the one starts and row 1 where the other ends, in the same sentence. The
        transitions to and from them count. Queries are in the order of their sentences.
        """
