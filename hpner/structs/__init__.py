"""Exact inference over segmentations. A chain is the case where every width is one."""

from hpner.structs.backend import Edges, Margin
from hpner.structs.lattice import Lattice
from hpner.structs.packing import Packing, Segmentation

__all__ = ["Edges", "Lattice", "Margin", "Packing", "Segmentation"]
