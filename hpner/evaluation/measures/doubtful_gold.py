"""Where the gold is likelier to be wrong than the models: they are sure, and they agree."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from hpner.evaluation.measures.findings import FALSE_POSITIVES, Findings, Kind, MentionKey, judge
from hpner.text.mention_table import MentionTable

_IN_THE_TEXT = tuple(kind for kind in FALSE_POSITIVES if kind != Kind.INVENTED)
_LIKELY = 0.5
# A model misses a rare name far more often than it is sure of a false one.
_WEIGHT_OF_A_MISS = 0.5


class Doubt(NamedTuple):
    """A mention that the gold lacks. `support` is its mean score over all the models.

    If its kind is `MISSED`, it is instead a gold mention in whose place the models see none.
    """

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
    return _ranked(found)


def believed(gold: MentionTable, held_out: MentionTable) -> MentionTable:
    """Leave the gold mentions that cross-validation finds unlikely out of those that it scored."""
    return held_out.where((held_out.rows_among(gold) < 0) | (held_out.score >= _LIKELY))


def held_out_doubts(gold: MentionTable, held_out: MentionTable) -> list[Doubt]:
    """Rank the doubts of cross-validation, which scores the gold's mentions beside its own."""
    findings = judge(gold, believed(gold, held_out))
    found = doubts([findings])
    missed = set(findings.of_kinds((Kind.MISSED,)).mention_keys())
    unlikely = judge(gold, held_out.where(held_out.score < _LIKELY)).of_kinds((Kind.CORRECT,))
    for key, score in zip(unlikely.mention_keys(), unlikely.score.tolist(), strict=True):
        if key in missed:
            support = _WEIGHT_OF_A_MISS * (1 - score)
            found.append(Doubt(support, *key[:4], Kind.MISSED, key[3], [0]))
    return _ranked(found)


def about_type(ranked: Iterable[Doubt], type_: str | None) -> list[Doubt]:
    """Keep the doubts in which the models or the gold say this type."""
    return [doubt for doubt in ranked if type_ in (None, doubt.type, doubt.gold_type)]


def _ranked(found: Iterable[Doubt]) -> list[Doubt]:
    return sorted(found, key=lambda doubt: (-doubt.support, doubt.sentence, doubt.first))
