"""The runs of words that a backbone reads together, and how its pieces become words' vectors."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float

from hpner.networks.neural.word_pieces import SEPARATOR, Advance, Forward, WordPieces
from hpner.structs.arrays import Array, Device, take_rows
from hpner.structs.packing import Ints, Packing
from hpner.text.passages import passages, window_numbers
from hpner.text.sentences import Sentence


def runs_of(sentences: Sequence[Sentence], *, in_windows: bool) -> list[list[str]]:
    """Give the words of each window of whole sentences, or else of each passage."""
    if in_windows:
        return window_runs(sentences, window_numbers(sentences))
    return [[word for s in passage for word in s.tokens] for passage in passages(sentences)]


def window_runs(sentences: Sequence[Sentence], windows: Ints) -> list[list[str]]:
    """Give each window's words, with a separator between its sentences."""
    runs: dict[int, list[str]] = {}
    for sentence, window in zip(sentences, windows.tolist(), strict=True):
        runs.setdefault(window, []).extend((SEPARATOR, *sentence.tokens))
    return [words[1:] for words in runs.values()]


def read_runs(
    pieces: WordPieces,
    runs: Sequence[Sequence[str]],
    forward: Forward,
    device: Device,
    advance: Advance | None = None,
    *,
    in_windows: bool,
) -> Float[Array, "token size"]:
    """Give each token its first piece's vector in a window, or its pieces' mean in a passage."""
    if not in_windows:
        return pieces.read(runs, forward, "mean", device, advance)
    vectors = pieces.read(runs, forward, "first", device, advance)
    tokens = np.flatnonzero([word != SEPARATOR for run in runs for word in run])
    return take_rows(vectors, Packing(np.array([len(tokens)]), device).tensor(tokens))
