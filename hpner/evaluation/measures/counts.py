"""Precision, recall and their breakdowns."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hpner.evaluation.measures.findings import (
    CONFUSIONS,
    ERRORS,
    FALSE_NEGATIVES,
    FALSE_POSITIVES,
    Findings,
    Kind,
)

TOLERANCE = 1e-12  # lets 97 of 100 reach a wanted 0.97, however either was rounded
LONGEST_LENGTH = 5
LENGTH_LABELS = (*map(str, range(1, LONGEST_LENGTH)), f"{LONGEST_LENGTH}+")


@dataclass(frozen=True)
class Counts:
    """Right, false and unfound mentions. A ratio with nothing under the line is None."""

    tp: int
    fp: int
    fn: int

    @property
    def precision(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> float | None:
        return _ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)


class LengthRecall(NamedTuple):
    """The recall at one length, and that length's `share` of all the gold mentions."""

    label: str
    gold: int
    share: float | None
    recall: float | None


def count(findings: Findings) -> Counts:
    by_kind = np.bincount(findings.kind, minlength=len(Kind)).tolist()
    false = sum(by_kind[kind] for kind in FALSE_POSITIVES)
    unfound = sum(by_kind[kind] for kind in FALSE_NEGATIVES)
    return Counts(by_kind[Kind.CORRECT], false, unfound)


def error_kinds(findings: Findings) -> dict[Kind, int]:
    by_kind = np.bincount(findings.kind, minlength=len(Kind))
    return {kind: int(by_kind[kind]) for kind in ERRORS}


def length_class(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """Give each length's index in `LENGTH_LABELS`."""
    return np.minimum(lengths, LONGEST_LENGTH) - 1


def recall_by_length(findings: Findings) -> list[LengthRecall]:
    def by_length(kinds: tuple[Kind, ...]) -> list[int]:
        classes = length_class(findings.length[findings.is_of(kinds)])
        return list(map(int, np.bincount(classes, minlength=LONGEST_LENGTH)))

    found = by_length((Kind.CORRECT,))
    gold = by_length((Kind.CORRECT, *FALSE_NEGATIVES))
    return [
        LengthRecall(label, total, _ratio(total, sum(gold)), _ratio(hits, total))
        for label, hits, total in zip(LENGTH_LABELS, found, gold, strict=True)
    ]


def confusions(findings: Findings) -> Counter[tuple[str, str]]:
    """Count how often each (gold type, predicted type) was confused, whatever the span."""
    confused = findings.of_kinds(CONFUSIONS)
    return Counter(zip(confused.gold_type.tolist(), confused.type.tolist(), strict=True))


def commonest_pairs(
    each: Iterable[Counter[tuple[str, str]]], type_: str | None
) -> list[tuple[str, str]]:
    """Rank several models' confusions that have `type_` on either side, commonest first."""
    return [pair for pair, _ in sum(each, Counter()).most_common() if type_ in (None, *pair)]


def percent(ratio: float | None) -> float | None:
    return None if ratio is None else round(100 * ratio, 2)


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
