"""Where the gold is likelier to be wrong than the models: they are sure, and they agree."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hpner.evaluation.measures.findings import FALSE_POSITIVES, Findings, Kind, MentionKey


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
    scores: dict[tuple[MentionKey, int, str], dict[int, float]] = defaultdict(dict)
    for model, findings in enumerate(each):
        rows = findings.of_kinds(FALSE_POSITIVES)
        keys = zip(rows.mention_keys(), rows.kind.tolist(), rows.gold_type.tolist(), strict=True)
        for key, score in zip(keys, np.nan_to_num(rows.score, nan=1).tolist(), strict=True):
            scores[key][model] = score
    found = [
        Doubt(sum(by_model.values()) / len(each), *mention, Kind(kind), gold_type, list(by_model))
        for (mention, kind, gold_type), by_model in scores.items()
    ]
    return sorted(found, key=lambda doubt: (-doubt.support, doubt.sentence, doubt.first))
