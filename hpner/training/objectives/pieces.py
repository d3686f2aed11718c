"""Structure regularization (Sun 2014): each epoch trains on random pieces of the sentences."""

import numpy as np
from numpy.typing import NDArray

from hpner.structs import Packing


def draw_cuts(
    sentences: Packing, piece_length: float | None, seed: int, epoch: int
) -> NDArray[np.bool_]:
    """Mark the tokens before which this epoch cuts.

    A sentence of n tokens gets n / `piece_length` pieces on average, and one at the least. Its
    cuts are evenly spaced from a random start, so each of its gaps is as likely as any other.
    """
    lengths = sentences.lengths
    if piece_length is None:
        return np.zeros(lengths.sum(), dtype=bool)
    # A generator of its own, so that cutting leaves every other draw of a run as it was.
    phases = np.random.default_rng([seed, epoch, 2]).random(len(lengths))
    chances = np.maximum(lengths / piece_length - 1, 0) / np.maximum(lengths - 1, 1)
    positions = np.arange(lengths.sum()) - np.repeat(sentences.offsets[:-1], lengths)
    pieces = np.floor(np.repeat(phases, lengths) + positions * np.repeat(chances, lengths))
    return np.asarray(np.diff(pieces, prepend=0) > 0)
