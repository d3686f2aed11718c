"""The loosest threshold at which a precision can be promised, and not merely observed.

Thresholds are tested from strict to loose, stopping at the first that fails. Since the order is
fixed before any label is seen, trying many costs no confidence. Each test is Clopper and Pearson's
bound on the effective sample size.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import special

from hpner.analysis.clusters import Floats
from hpner.analysis.curves import Curve, CurvePoint, curve
from hpner.analysis.findings import Findings

# The first test comes where a precision halfway from the one wanted to 1 would mostly pass,
# even with errors in clusters.
_START_SIZE = 16.0
_LATEST_START = 0.5
# Scores move in their sixth decimal with the batch, so a threshold goes in a wider gap if that
# costs no more than this share of the mentions.
_WIDE_GAP = 1e-5
_PRICE_OF_A_GAP = 0.02
_NEIGHBOURS = 3
_PRECISIONS = np.arange(999, 0, -1) / 1000
_MORE_DATA = (1.5, 2, 3, 5, 10, 20, 50, 100)


@dataclass(frozen=True, eq=False)
class Promiser:
    """`risk` is the chance, over samples like this one, that a promise is false.

    A strict threshold leaves too few errors to show how they cluster. So the one that is chosen
    must also pass with `clustering`: how many mentions are worth one, over all of the type's.
    """

    curve: Curve
    clustering: float
    risk: float

    @classmethod
    def of(cls, findings: Findings, document: NDArray[np.int64], risk: float) -> "Promiser":
        """Neighbours are tried as one document too, since blocks of sentences cut through those."""
        curves = [curve(findings, document // size) for size in (1, _NEIGHBOURS)]
        effects = [(own.kept[-1:] / own.effective[-1:]).max(initial=1) for own in curves]
        return cls(curves[0], float(max(effects)), risk)

    def promised(self, wanted: float) -> CurvePoint | None:
        own = self.curve
        bounds, wary_bounds = self._bounds
        below = np.append(own.threshold[1:], -np.inf)
        fewest = math.log(self.risk) / math.log(wanted)  # that could pass, with no error among them
        ample = _START_SIZE * special.ndtri(self.risk) ** 2 * wanted / (1 - wanted)
        start = max(fewest, min(ample, _LATEST_START * own.kept.max(initial=0)))
        places = np.flatnonzero(own.kept >= start)
        passed = places[: np.argmin(np.append(bounds[places] >= wanted, False))]
        passed = passed[wary_bounds[passed] >= wanted]
        if not len(passed):
            return None
        is_near = own.kept[passed] >= (1 - _PRICE_OF_A_GAP) * own.kept[passed[-1]]
        is_wide = own.threshold[passed] - below[passed] >= _WIDE_GAP
        last = next(reversed(passed[is_near & is_wide].tolist()), passed[-1])
        return own.point(last)._replace(threshold=_between(below[last], own.threshold[last]))

    def highest_under(self, wanted: float) -> float | None:
        """The highest precision that passes. Having been searched for, it is only a guide."""
        _, wary_bounds = self._bounds
        highest = min(wanted, wary_bounds.max(initial=0))
        return next((p for p in _PRECISIONS.tolist() if p < highest and self.promised(p)), None)

    def data_needed(self, wanted: float) -> float | None:
        """How many times as much text would pass, if its curve were this one."""

        def passes(times: float) -> bool:
            own = self.curve
            larger = replace(own, kept=own.kept * times, effective=own.effective * times)
            return replace(self, curve=larger).promised(wanted) is not None

        return next(filter(passes, _MORE_DATA), None)

    @cached_property
    def _bounds(self) -> tuple[Floats, Floats]:
        """Each point's lowest precision: by its own clustering, and by all the type's too."""

        def lower(size: Floats) -> Floats:
            correct = self.curve.precision * size
            bounds: Floats = special.betaincinv(correct, size - correct + 1, self.risk)
            return np.where(correct > 0, bounds, 0.0)

        effective = self.curve.effective
        return lower(effective), lower(np.minimum(effective, self.curve.kept / self.clustering))


def _between(dropped: float, kept: float) -> float:
    """The roundest number in the middle half of the gap. Under every score, that is 0."""
    if dropped == -np.inf:
        return 0.0
    middle = float(dropped + kept) / 2
    rounded = (round(middle, digits) for digits in range(1, 16))
    return next((v for v in rounded if abs(v - middle) <= (kept - dropped) / 4), float(kept))
