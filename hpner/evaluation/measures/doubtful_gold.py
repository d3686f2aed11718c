"""Where the gold is likelier to be wrong than the models: they are sure, and they agree."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hpner.evaluation.measures.findings import FALSE_POSITIVES, Findings, Kind, MentionKey

_IN_THE_TEXT = tuple(kind for kind in FALSE_POSITIVES if kind != Kind.INVENTED)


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


def doubts(by_model: Sequence[Findings]) -> list[Doubt]:
    """Rank the doubts. A model that lacks a mention gives it 0, and one with no scores 1."""
    scores: dict[tuple[MentionKey, int, str], dict[int, float]] = defaultdict(dict)
    for model, findings in enumerate(by_model):
        rows = findings.of_kinds(_IN_THE_TEXT)
        keys = zip(rows.mention_keys(), rows.kind.tolist(), rows.gold_type.tolist(), strict=True)
        for key, score in zip(keys, np.nan_to_num(rows.score, nan=1).tolist(), strict=True):
            scores[key][model] = score
    found = []
    for (mention, kind, gold_type), given in scores.items():
        support = sum(given.values()) / len(by_model)
        found.append(Doubt(support, *mention[:4], Kind(kind), gold_type, list(given)))
    return sorted(found, key=lambda doubt: (-doubt.support, doubt.sentence, doubt.first))
