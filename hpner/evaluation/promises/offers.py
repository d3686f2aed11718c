"""The precision to offer for a type when the one that was wanted cannot be promised.

The highest bound of all is also the luckiest, and a promise of exactly that misses more often than
its confidence allows. So an offer is the highest bound at a smaller risk, rounded down.
benchmarks/highest_precision.py measures how often an offer misses.
"""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from hpner.evaluation.promises.measuring import Measurement
from hpner.evaluation.promises.tuning import PRECISION_RANGE, Aim, tune
from hpner.models.point import Point

SHARE_OF_RISK = 0.1


class Offered(NamedTuple):
    """A tuned point, and the types whose precision was lowered for it, with that precision.

    The `highest` of a type with no promise is its offer, or None if it has none.
    """

    point: Point
    lowered: dict[str, float]


def tune_with_offers(
    measurement: Measurement, aim: Aim, may_lower: Collection[str], least: float
) -> Offered:
    """Tune, and offer at least `least` for each type that fails. `may_lower` take their offers."""
    point = tune(measurement, aim)
    failed = [type_ for type_ in point.promises if type_ not in point.promised_types]
    if not failed:
        return Offered(point, {})
    highest = _cautious_highest(measurement, aim)
    offers = {type_: highest[type_] for type_ in failed if highest[type_] >= least}
    lowered = {type_: offer for type_, offer in offers.items() if type_ in may_lower}
    if lowered:
        point = tune(measurement, aim._replace(precisions={**aim.precisions, **lowered}))
    promises = {
        type_: promise if promise.promised else replace(promise, highest=offers.get(type_))
        for type_, promise in point.promises.items()
    }
    return Offered(replace(point, promises=promises), lowered)


def rounded_down(precision: float | None) -> float:
    """Round a precision down to a whole percentage. No precision at all gives 0."""
    return math.floor(round(100 * (precision or 0), 6)) / 100


def _cautious_highest(measurement: Measurement, aim: Aim) -> dict[str, float]:
    out_of_reach = dict.fromkeys(aim.precisions, PRECISION_RANGE[1])
    confidence = 1 - SHARE_OF_RISK * (1 - aim.confidence)
    point = tune(measurement, Aim(out_of_reach, confidence, aim.on))
    return {type_: rounded_down(promise.highest) for type_, promise in point.promises.items()}
