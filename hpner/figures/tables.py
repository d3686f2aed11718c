"""The tables of the pages. Ratios are in percent, and an undefined one is missing."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hpner.evaluation.measures import counts
from hpner.evaluation.measures.calibration import Calibration
from hpner.evaluation.measures.clusters import share_interval
from hpner.evaluation.measures.counts import percent
from hpner.evaluation.measures.findings import (
    ERRORS,
    FALSE_NEGATIVES,
    FALSE_POSITIVES,
    Findings,
    Kind,
)
from hpner.evaluation.measures.search import Hits
from hpner.evaluation.measures.selection import PAPER_LEVELS
from hpner.evaluation.outcome import Outcome
from hpner.figures.layout import ALL_TYPES
from hpner.models.settings import UNREACHED

MODEL, TYPE, GOLD_TYPE = "Model", "Type", "Gold type"
_NOT_REACHED = "not reached"


@dataclass(frozen=True)
class Estimate:
    """A cell that has an interval."""

    value: float
    low: float
    high: float


def operating_points(
    outcomes: Sequence[Outcome], type_: str | None, wanted: float, promised: Mapping[str, float]
) -> pd.DataFrame:
    """`promised` is the recall that each model's promise would keep, where that is estimated."""
    rows, level = [], f"{100 * wanted:.4g}%"
    for outcome in outcomes:
        best = outcome.curve(type_).at_precision(wanted)
        has_scores = outcome.tagger.abilities.has_scores
        reach: dict[str, Any] = {
            f"Recall at {level}": percent(best.recall) if best else _NOT_REACHED
        }
        if promised:
            estimate = promised.get(outcome.name)
            reach["Promised, about"] = None if estimate is None else round(100 * estimate)
        reach[f"Threshold for {level}"] = best.threshold if best and has_scores else None
        rows.append({MODEL: outcome.name, **_figures(outcome, type_), **reach})
    return frame(rows)


def curves(outcomes: Sequence[Outcome], type_: str | None) -> pd.DataFrame:
    parts = []
    for outcome in outcomes:
        curve = outcome.curve(type_)
        ratios = {"Precision": 100 * curve.precision, "Recall": 100 * curve.recall}
        parts.append(pd.DataFrame({MODEL: outcome.name, "Threshold": curve.threshold, **ratios}))
    return pd.concat(parts)


def pins(by_split: Sequence[Mapping[str, Outcome]], type_: str | None) -> pd.DataFrame:
    """A row for each pin, from its outcome on every split that it covers."""
    rows = []
    for outcomes in by_split:
        first = next(iter(outcomes.values()))
        row: dict[str, Any] = {MODEL: first.name}
        for split, outcome in outcomes.items():
            ratios = ratios_with_intervals(outcome.findings.of_type(type_), outcome.split.document)
            row |= {f"{name} on {split}": value for name, value in ratios.items()}
        rows.append(row | {"Command": _tag_command(first)})
    columns = [*dict.fromkeys(name for row in rows for name in row if name != "Command"), "Command"]
    return frame([{name: row.get(name) for name in columns} for row in rows])


def by_type(outcomes: Sequence[Outcome], types: Sequence[str]) -> pd.DataFrame:
    def threshold(outcome: Outcome, type_: str | None) -> float | str | None:
        if type_ not in outcome.tagger.types:
            return None
        value = outcome.thresholds.get(type_, 0.0)
        if value == UNREACHED:
            return _NOT_REACHED
        return value if outcome.tagger.abilities.has_scores else None

    return frame(
        [
            {TYPE: type_ or ALL_TYPES, MODEL: outcome.name, "Threshold": threshold(outcome, type_)}
            | _figures(outcome, type_)
            for type_ in (*types, None)
            for outcome in outcomes
        ]
    )


def papers_rule(dev_and_test: Sequence[tuple[Outcome, Outcome]], type_: str | None) -> pd.DataFrame:
    rows = []
    for dev, test in dev_and_test:
        curve, types = dev.curve(type_), [type_] if type_ else dev.tagger.types
        for level in PAPER_LEVELS[::2]:
            if point := curve.at_best_f(least_precision=level):
                kept = replace(test, thresholds=dict.fromkeys(types, point.threshold))
                ratios = _ratios(counts.count(kept.findings.of_type(type_)))
                rows.append(
                    {MODEL: dev.name, "Level": round(100 * level), "Threshold": point.threshold}
                    | {
                        "Precision on dev": percent(point.precision),
                        "Recall on dev": percent(point.recall),
                    }
                    | {f"{name} on test": value for name, value in ratios.items()}
                )
    return frame(rows)


def recall_by_length(outcomes: Sequence[Outcome], type_: str | None) -> pd.DataFrame:
    def recalls_of(outcome: Outcome) -> list[Any]:
        own, document = outcome.findings.of_type(type_), outcome.split.document
        parts = (own.where(counts.length_class(own.length) == n) for n in range(len(lengths)))
        return [ratios_with_intervals(part, document)["Recall"] for part in parts]

    lengths = counts.recall_by_length(outcomes[0].findings.of_type(type_))
    fixed = [[row.label, row.gold, percent(row.share)] for row in lengths]
    recalls = [recalls_of(outcome) for outcome in outcomes]
    return _side_by_side(["Tokens", "Gold mentions", "Share"], fixed, outcomes, recalls)


def error_kinds(outcomes: Sequence[Outcome], type_: str | None) -> pd.DataFrame:
    each = [counts.error_kinds(outcome.findings.of_type(type_)) for outcome in outcomes]
    fixed = [["false" if k in FALSE_POSITIVES else "not found", k.label, k.meaning] for k in ERRORS]
    return _side_by_side(
        ["Mention", "Kind", "Meaning"], fixed, outcomes, [list(e.values()) for e in each]
    )


def confusions(outcomes: Sequence[Outcome], type_: str | None) -> pd.DataFrame:
    each = [counts.confusions(outcome.findings) for outcome in outcomes]
    pairs = counts.commonest_pairs(each, type_)
    columns = [[found[pair] for pair in pairs] for found in each]
    return _side_by_side([GOLD_TYPE, TYPE], pairs, outcomes, columns)


def matched_mentions(
    outcomes: Sequence[Outcome], hits: Hits, calibrations: Mapping[str, Calibration]
) -> pd.DataFrame:
    rows = []
    for outcome, found in zip(outcomes, hits.matched, strict=True):
        fit = calibrations.get(outcome.name)
        chances = (100 * fit(found.score)).round(2) if fit else np.full(len(found.score), np.nan)
        for row, index in enumerate(found.sentence.tolist()):
            sentence, first = outcome.split.sentences[index], found.first[row]
            mention = " ".join(sentence.tokens[first : first + found.length[row]])
            judged = [Kind(found.kind[row]).label, found.type[row], found.gold_type[row]]
            place, text = [index + 1, sentence.line], sentence.text_and_offsets().text
            scores = [found.score[row], chances[row]]
            rows.append([*place, outcome.name, mention, *judged, *scores, text])
    columns = ["Sentence", "Line", MODEL, "Mention", "Kind", TYPE, GOLD_TYPE]
    columns += ["Score", "Chance", "Text"]
    return pd.DataFrame(sorted(rows, key=lambda row: row[0]), columns=columns, dtype=object)


def _ratios(found: counts.Counts) -> dict[str, Any]:
    ratios = {"Precision": found.precision, "Recall": found.recall, "F1": found.f1}
    return {name: percent(ratio) for name, ratio in ratios.items()}


def ratios_with_intervals(findings: Findings, document: NDArray[np.int64]) -> dict[str, Any]:
    """Precision and recall have 95% intervals, with documents as the unit."""
    ratios = _ratios(counts.count(findings))
    for name, misses in (("Precision", FALSE_POSITIVES), ("Recall", FALSE_NEGATIVES)):
        rows = findings.of_kinds((Kind.CORRECT, *misses))
        if ends := share_interval(rows.kind == Kind.CORRECT, document[rows.sentence]):
            ratios[name] = Estimate(ratios[name], *(round(100 * end, 2) for end in ends))
    return ratios


def _figures(outcome: Outcome, type_: str | None) -> dict[str, Any]:
    findings = outcome.findings.of_type(type_)
    found, ratios = counts.count(findings), ratios_with_intervals(findings, outcome.split.document)
    return ratios | {"Correct": found.tp, "False": found.fp, "Not found": found.fn}


def _side_by_side(
    headings: list[str],
    fixed: Sequence[Sequence[Any]],
    outcomes: Sequence[Outcome],
    columns: Sequence[Sequence[Any]],
) -> pd.DataFrame:
    rows = [[*start, *values] for start, *values in zip(fixed, *columns, strict=True)]
    return pd.DataFrame(rows, columns=[*headings, *(o.name for o in outcomes)], dtype=object)


def frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(rows, dtype=object)


def _tag_command(outcome: Outcome) -> str:
    if not outcome.tagger.abilities.can_tag:
        return ""
    return shlex.join(["hpner", "tag", outcome.tagger.name, "FILE", *outcome.settings.tag_options])
