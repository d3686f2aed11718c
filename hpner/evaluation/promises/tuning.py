"""Thresholds that keep a precision. The model, its costs and its bias are fixed before this."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, get_args

import numpy as np

from hpner.evaluation.measures.counts import count
from hpner.evaluation.measures.curves import curve
from hpner.evaluation.promises.measuring import Measurement, NamedFindings
from hpner.evaluation.promises.thresholds import DEFAULT_CONFIDENCE, Promiser, kept_by
from hpner.models.point import Choice, Kept, Point, Subject, TypePromise
from hpner.system.errors import InputError, check_range, check_type, shorten
from hpner.text.tokens import Mask

PRECISION_RANGE, CONFIDENCE_RANGE = (0.01, 0.9999), (0.5, 0.9999)


class Aim(NamedTuple):
    """What to promise. `chosen_among` counts the models that the tuning text has ranked."""

    precisions: Mapping[str, float]
    confidence: float = DEFAULT_CONFIDENCE
    on: Subject = "mentions"
    chosen_among: int = 1


def aim_for(
    precision: float | Mapping[str, float],
    only: Sequence[str],
    known: Sequence[str],
    confidence: float,
    on: Subject,
) -> Aim:
    """Check what a user asks for. One precision is for `only` those types, or all the `known`."""
    if not isinstance(precision, Mapping):
        precision = dict.fromkeys(only or known, precision)
    elif not set(only) <= set(precision):
        raise InputError(f"no precision is given for {min(set(only) - set(precision))}")
    if not precision:
        raise InputError("there is no type to tune")
    for type_, value in precision.items():
        check_type(type_, known, "the known")
        if not isinstance(value, int | float):
            raise InputError(f"a precision is a number such as 0.95, not {value!r}")
        check_range("a precision, as a fraction such as 0.95,", value, PRECISION_RANGE)
    check_range("the confidence, as a fraction,", confidence, CONFIDENCE_RANGE)
    if on not in get_args(Subject):
        raise InputError(f"a promise is on mentions or new-names, not {shorten(str(on))}")
    return Aim(precision, confidence, on)


def tune(measurement: Measurement, aim: Aim) -> Point:
    """Find the thresholds that keep the aim's precisions. The command, Python and the app call it.

    A type that cannot be promised is left out. Other types than the aim's keep their settings.
    """
    if aim.on == "new-names" and measurement.training_names is None:
        raise InputError(
            f"{measurement.model} keeps no record of the names that it was trained on, so new "
            "ones cannot be told from them; promise its mentions instead"
        )
    # Bonferroni's split of the risk makes the promises hold all together, for whichever model
    # came first on this text.
    risk = (1 - aim.confidence) / len(aim.precisions) / aim.chosen_among
    promises = {
        type_: _promise(measurement, type_, wanted, risk, aim.on)
        for type_, wanted in aim.precisions.items()
    }
    thresholds = dict(measurement.settings.thresholds)
    left_out = set(measurement.settings.left_out)
    for type_, promise in promises.items():
        if promise.promised:
            thresholds[type_] = promise.promised.threshold
            left_out.discard(type_)
        else:
            thresholds.pop(type_, None)
            left_out.add(type_)
    settings = replace(
        measurement.settings, thresholds=thresholds, left_out=tuple(sorted(left_out))
    )
    return Point(
        measurement.model,
        settings,
        aim.confidence,
        promises,
        measurement.evidence,
        aim.on,
        measurement.splitter,
        aim.chosen_among,
    )


def _promise(
    measurement: Measurement, type_: str, wanted: float, risk: float, on: Subject
) -> TypePromise:
    forms = [form.where(form.findings.type == type_) for form in measurement.forms]
    if on == "new-names":
        forms = [form.where(_is_new(form, measurement)) for form in forms]
    as_given = forms[0]
    observed = curve(as_given.findings)
    if not len(observed.kept):
        return TypePromise(wanted, None, None, has_mentions=False)
    best = observed.at_best_f(least_precision=wanted)
    face_value = Choice(*best) if best else None

    promiser = Promiser([form.findings for form in forms], measurement.sample, risk)
    threshold = promiser.threshold(wanted)
    kept = as_given.where(kept_by(threshold or 0, as_given.findings))
    promise = TypePromise(wanted, None, face_value, rests_on=_summary(kept, measurement))
    if threshold is None:
        return replace(promise, highest=promiser.offer(), data_needed=promiser.data_needed(wanted))
    promise = replace(promise, promised=_choice(as_given, threshold))
    if len(forms) > 1:
        promise = replace(promise, as_text=_choice(forms[1], threshold))
    if measurement.training_names is not None:
        new = kept.where(_is_new(kept, measurement))
        promise = replace(promise, new_names=_summary(new, measurement))
    return promise


def _is_new(found: NamedFindings, measurement: Measurement) -> Mask:
    assert measurement.training_names is not None
    return ~np.isin(found.names, measurement.training_names)


def _choice(found: NamedFindings, threshold: float) -> Choice:
    everything = count(found.findings)
    kept = count(found.findings.where(kept_by(threshold, found.findings)))
    return Choice(threshold, kept.precision or 0, kept.tp / (everything.tp + everything.fn))


def _summary(kept: NamedFindings, measurement: Measurement) -> Kept:
    documents = np.unique(measurement.sample.unit[kept.findings.sentence])
    names = np.unique(kept.names)
    return Kept(len(documents), len(kept.names), len(names), count(kept.findings).precision)
