"""Thresholds that keep a precision. The model, its costs and its bias are fixed before this."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from hpner.analysis.clusters import FEWEST_DOCUMENTS
from hpner.analysis.curves import CurvePoint
from hpner.analysis.findings import judge
from hpner.analysis.pairing import Labelled
from hpner.analysis.promises import Promiser
from hpner.analysis.seen import RECURRING_SHARE, Seen, are_fresh, known_tokens
from hpner.corpus.documents import document_numbers
from hpner.corpus.passages import have_context
from hpner.corpus.sentences import fingerprint
from hpner.corpus.table import MentionTable
from hpner.errors import InputError, check_range, check_type
from hpner.models.settings import Settings
from hpner.store.points import Choice, Evidence, Point, TypePromise

DEFAULT_CONFIDENCE = 0.9
PRECISION_RANGE, CONFIDENCE_RANGE = (0.01, 0.9999), (0.5, 0.9999)


class Aim(NamedTuple):
    precisions: Mapping[str, float]
    confidence: float = DEFAULT_CONFIDENCE


def aim_for(
    precision: float | Mapping[str, float],
    only: Sequence[str],
    known: Sequence[str],
    confidence: float,
) -> Aim:
    """One precision for `only` those types, or for all that are `known`, or one for each type."""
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
    return Aim(precision, confidence)


def tune(
    model: str,
    mentions: MentionTable,
    settings: Settings,
    gold: Labelled,
    aim: Aim,
    seen: Seen | None,
) -> Point:
    """`mentions` are the model's on the gold's sentences, at `settings` but before any threshold.

    Other types than the aim's keep their settings. One that cannot be promised is left out.
    """
    document = document_numbers(gold.sentences)
    keep, trained_on = np.ones(len(document), dtype=bool), None
    if seen:
        keep, trained_on = are_fresh(gold.sentences, document, seen.train)
    fresh = list(compress(gold.sentences, keep))
    if not fresh:
        cause = "the model was trained on every document here; give labelled text that it never saw"
        raise InputError.at(gold.name, None, cause)
    findings = judge(MentionTable.of(gold.sentences), mentions)
    findings, kept = findings.where(keep[findings.sentence]), np.unique(document[keep])
    document = np.searchsorted(kept, document)
    # Bonferroni's split of the risk makes the promises hold all together.
    risk, count = (1 - aim.confidence) / len(aim.precisions), len(kept)
    made = {
        type_: _promise(Promiser.of(findings.of_type(type_), document, risk), wanted, count)
        for type_, wanted in aim.precisions.items()
    }
    thresholds = {t: value for t, value in settings.thresholds.items() if t not in made}
    thresholds |= {t: own.promised.threshold for t, own in made.items() if own.promised}
    left_out = {*settings.left_out} - {*made} | {t for t, own in made.items() if not own.promised}
    chosen_on = known_tokens(fresh, seen.dev).sum() if seen else 0
    is_dev = bool(chosen_on > RECURRING_SHARE * sum(len(sentence.tokens) for sentence in fresh))
    evidence = Evidence(
        gold.name,
        fingerprint(fresh),
        documents=count,
        sentences=len(fresh),
        trained_on=None if seen and seen.is_partial else trained_on,
        sentences_left_out=len(keep) - len(fresh),
        is_dev=is_dev,
    )
    alone = settings.alone or not have_context(gold.sentences)
    tuned = replace(settings, thresholds=thresholds, left_out=tuple(sorted(left_out)), alone=alone)
    return Point(model, tuned, aim.confidence, made, evidence)


def _promise(promiser: Promiser, wanted: float, documents: int) -> TypePromise:
    face_value = _choice(promiser.curve.at_best_f(least_precision=wanted))
    if not len(promiser.curve.kept):
        return TypePromise(wanted, None, None, has_mentions=False)
    if documents < FEWEST_DOCUMENTS:  # too few to tell how errors cluster
        times = promiser.data_needed(wanted)
        needed = times and max(times, FEWEST_DOCUMENTS / documents)
        return TypePromise(wanted, None, face_value, None, needed)
    if promised := _choice(promiser.promised(wanted)):
        return TypePromise(wanted, promised, face_value)
    instead = promiser.highest_under(wanted), promiser.data_needed(wanted)
    return TypePromise(wanted, None, face_value, *instead)


def _choice(point: CurvePoint | None) -> Choice | None:
    return Choice(*point) if point else None
