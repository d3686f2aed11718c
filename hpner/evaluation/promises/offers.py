"""Tuning that takes a lower precision for a type whose default cannot be promised."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from hpner.evaluation.promises.measuring import Measurement
from hpner.evaluation.promises.tuning import Aim, tune
from hpner.models.point import Point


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
    highest = {type_: promise.highest or 0 for type_, promise in point.promises.items()}
    offers = {type_: offer for type_, offer in highest.items() if offer >= least}
    lowered = {type_: offer for type_, offer in offers.items() if type_ in may_lower}
    if lowered:
        point = tune(measurement, aim._replace(precisions={**aim.precisions, **lowered}))
    promises = {
        type_: promise if promise.promised else replace(promise, highest=offers.get(type_))
        for type_, promise in point.promises.items()
    }
    return Offered(replace(point, promises=promises), lowered)
