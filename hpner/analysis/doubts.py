"""Where the gold is likelier to be wrong than the models: they are sure, and they agree."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hpner.analysis.findings import FALSE_POSITIVES, Findings, Kind


class Doubt(NamedTuple):
    """A mention that the gold lacks. `support` is its mean score over all the models."""

    support: float
    sentence: int
    first: int
    length: int
    type: str
    kind: Kind
    gold_type: str
    models: list[int]


def doubts(each: Sequence[Findings]) -> list[Doubt]:
    """The strongest first. A model that lacks a mention gives it 0, and one with no scores 1."""
    scores: dict[tuple[int, int, int, str, int, str], dict[int, float]] = defaultdict(dict)
    for model, findings in enumerate(each):
        rows = findings.of_kinds(FALSE_POSITIVES)
        columns = (rows.sentence, rows.first, rows.length, rows.type, rows.kind, rows.gold_type)
        keys = zip(*(column.tolist() for column in columns), strict=True)
        for key, score in zip(keys, np.nan_to_num(rows.score, nan=1).tolist(), strict=True):
            scores[key][model] = score
    found = [
        Doubt(sum(own.values()) / len(each), *key[:4], Kind(key[4]), key[5], list(own))
        for key, own in scores.items()
    ]
    return sorted(found, key=lambda doubt: (-doubt.support, doubt.sentence, doubt.first))
