"""The tables of the pages. Ratios are in percent, and an undefined one is missing."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from hpner.evaluation.measures import counts
from hpner.evaluation.measures.calibration import Calibration
from hpner.evaluation.measures.counts import percent
from hpner.evaluation.measures.error_clusters import share_interval
from hpner.evaluation.measures.findings import FALSE_NEGATIVES, FALSE_POSITIVES, Findings, Kind
from hpner.evaluation.measures.search import Hits
from hpner.evaluation.measures.selection import PAPER_LEVELS
from hpner.evaluation.measures.slices import sliced
from hpner.evaluation.outcome import Outcome, false_kinds
from hpner.figures.layout import ALL_TYPES
from hpner.models.settings import UNREACHED

MODEL, TYPE, GOLD_TYPE = "Model", "Type", "Gold type"
_NOT_REACHED = "not reached"
Row = dict[str, Any]


@dataclass(frozen=True)
class Estimate:
    """A figure with its interval. A page shows it in one cell, and a CSV file in three."""

    value: float
    low: float
    high: float
    _: KW_ONLY
    is_difference: bool = False
    decimals: int = 1  # with which a page shows the interval

    @property
    def written(self) -> tuple[str, str]:
        """The figure and its interval, as a page shows them. A difference has signs."""
        if not self.is_difference:
            ends = f"{self.low:.{self.decimals}f}–{self.high:.{self.decimals}f}"
            return f"{self.value:.2f}", ends
        ends = f"{self.low:+.{self.decimals}f} to {self.high:+.{self.decimals}f}"
        return f"{self.value:+.2f}".replace("-", "−"), ends.replace("-", "−")

    def side_of(self, neutral: float) -> Literal["above", "below", "around"]:
        if self.low > neutral:
            return "above"
        return "below" if self.high < neutral else "around"


def frame(rows: Sequence[Any], columns: list[str] | None = None) -> pd.DataFrame:
    """Make a table whose cells keep their own types, so that None and counts stay as they are."""
    return pd.DataFrame(rows, columns=columns, dtype=object)


def operating_points(
    outcomes: Sequence[Outcome], type_: str | None, wanted: float, promised: Mapping[str, float]
) -> pd.DataFrame:
    """List each model's figures. `promised` estimates the recall that its promise would keep."""
    level = f"{100 * wanted:.4g}%"
    rows = []
    for outcome in outcomes:
        best = outcome.curve(type_).at_precision(wanted)
        row = {MODEL: outcome.name, **_figures(outcome, type_)}
        row[f"Recall at {level}"] = percent(best.recall) if best else _NOT_REACHED
        if promised:
            estimate = promised.get(outcome.name)
            row["Promised, about"] = None if estimate is None else round(100 * estimate)
        has_scores = outcome.tagger.abilities.has_scores
        row[f"Threshold for {level}"] = best.threshold if best and has_scores else None
        rows.append(row)
    return frame(rows)


def curves(outcomes: Sequence[Outcome], type_: str | None) -> pd.DataFrame:
    parts = []
    for outcome in outcomes:
        curve = outcome.curve(type_)
        ratios = {"Precision": 100 * curve.precision, "Recall": 100 * curve.recall}
        parts.append(pd.DataFrame({MODEL: outcome.name, "Threshold": curve.threshold, **ratios}))
    return pd.concat(parts)


def pins(by_split: Sequence[Mapping[str, Outcome]], type_: str | None) -> pd.DataFrame:
    """Give a row for each pin, from its outcome on every split that it covers."""
    rows = []
    for outcomes in by_split:
        first = next(iter(outcomes.values()))
        row: Row = {MODEL: first.name}
        for split, outcome in outcomes.items():
            ratios = _estimates(outcome.findings.of_type(type_), outcome)
            row |= {f"{name} on {split}": value for name, value in ratios.items()}
        rows.append(row | {"Command": _tag_command(first)})
    columns = [*dict.fromkeys(name for row in rows for name in row if name != "Command"), "Command"]
    return frame([{name: row.get(name) for name in columns} for row in rows])


def by_type(outcomes: Sequence[Outcome], types: Sequence[str]) -> pd.DataFrame:
    rows = []
    for type_ in (*types, None):
        for outcome in outcomes:
            row = {TYPE: type_ or ALL_TYPES, MODEL: outcome.name}
            rows.append(row | {"Threshold": _threshold(outcome, type_)} | _figures(outcome, type_))
    return frame(rows)


def papers_rule(dev_and_test: Sequence[tuple[Outcome, Outcome]], type_: str | None) -> pd.DataFrame:
    """Choose a threshold on dev for each level of precision, and give its figures on test."""
    rows = []
    for dev, test in dev_and_test:
        types = [type_] if type_ else dev.tagger.types
        for level in PAPER_LEVELS[::2]:
            point = dev.curve(type_).at_best_f(least_precision=level)
            if not point:
                continue
            row = {MODEL: dev.name, "Level": round(100 * level), "Threshold": point.threshold}
            row["Precision on dev"] = percent(point.precision)
            row["Recall on dev"] = percent(point.recall)
            kept = replace(test, thresholds=dict.fromkeys(types, point.threshold))
            ratios = percents(kept.findings.of_type(type_))
            rows.append(row | {f"{name} on test": value for name, value in ratios.items()})
    return frame(rows)


def recall_by_length(outcomes: Sequence[Outcome], type_: str | None) -> pd.DataFrame:
    lengths = counts.recall_by_length(outcomes[0].findings.of_type(type_))
    rows: list[list[Any]] = [[row.label, row.gold, percent(row.share)] for row in lengths]
    for outcome in outcomes:
        findings = outcome.findings.of_type(type_)
        for index, row in enumerate(rows):
            of_length = findings.where(counts.length_class(findings.length) == index)
            row.append(_estimates(of_length, outcome)["Recall"])
    return frame(rows, ["Tokens", "Gold mentions", "Share", *(o.name for o in outcomes)])


def error_kinds(outcomes: Sequence[Outcome], type_: str | None) -> pd.DataFrame:
    by_model = [counts.error_kinds(outcome.findings.of_type(type_)) for outcome in outcomes]
    rows = []
    for side, kinds in {"false": false_kinds(outcomes), "not found": FALSE_NEGATIVES}.items():
        rows += [[side, k.label, k.meaning, *(found[k] for found in by_model)] for k in kinds]
    return frame(rows, ["Mention", "Kind", "Meaning", *(o.name for o in outcomes)])


def confusions(outcomes: Sequence[Outcome], type_: str | None) -> pd.DataFrame:
    by_model = [counts.confusions(outcome.findings) for outcome in outcomes]
    pairs = counts.commonest_pairs(by_model, type_)
    rows = [[*pair, *(found[pair] for found in by_model)] for pair in pairs]
    return frame(rows, [GOLD_TYPE, TYPE, *(o.name for o in outcomes)])


def slices(outcomes: Sequence[Outcome], type_: str | None) -> pd.DataFrame:
    """Give each model's figures on each slice of the split, such as the names new to it."""
    groups: dict[tuple[str, str], list[Row]] = {}
    for outcome in sorted(outcomes, key=lambda outcome: outcome.seen is None):
        known = outcome.seen.mentions if outcome.seen else None
        findings = outcome.findings.of_type(type_)
        for by, name, part in sliced(findings, outcome.split.sentences, known):
            if len(part.kind):
                found = counts.count(part)
                row = {"By": by, "Slice": name, MODEL: outcome.name, "Gold": found.tp + found.fn}
                groups.setdefault((by, name), []).append(row | _estimates(part, outcome))
    return frame([row for group in groups.values() for row in group])


def matched_mentions(
    outcomes: Sequence[Outcome], hits: Hits, calibrations: Mapping[str, Calibration]
) -> pd.DataFrame:
    """List the mentions that a search found. Chance is the calibrated score, in percent."""
    rows = []
    for outcome, found in zip(outcomes, hits.matched, strict=True):
        fit = calibrations.get(outcome.name)
        chances = (100 * fit(found.score)).round(2) if fit else np.full(len(found.score), np.nan)
        names = found.names(outcome.split.sentences)
        for row, index in enumerate(found.sentence.tolist()):
            sentence = outcome.split.sentences[index]
            mention = " ".join(names[row])
            judged = [Kind(found.kind[row]).label, found.type[row], found.gold_type[row]]
            text = sentence.text_and_offsets().text
            scores = [found.score[row], chances[row]]
            rows.append([index + 1, sentence.line, outcome.name, mention, *judged, *scores, text])
    columns = ["Sentence", "Line", MODEL, "Mention", "Kind", TYPE, GOLD_TYPE, "Score", "Chance"]
    return frame(sorted(rows, key=lambda row: row[0]), [*columns, "Text"])


def percents(findings: Findings) -> Row:
    """Give precision, recall and F1 in percent, under their column names."""
    found = counts.count(findings)
    ratios = {"Precision": found.precision, "Recall": found.recall, "F1": found.f1}
    return {name: percent(ratio) for name, ratio in ratios.items()}


def _estimates(findings: Findings, outcome: Outcome) -> Row:
    """Give F1, and precision and recall with 95% intervals, whose unit is the document."""
    ratios = percents(findings)
    for name, errors in (("Precision", FALSE_POSITIVES), ("Recall", FALSE_NEGATIVES)):
        rows = findings.of_kinds((Kind.CORRECT, *errors))
        ends = share_interval(rows.kind == Kind.CORRECT, outcome.split.document[rows.sentence])
        if ends:
            ratios[name] = Estimate(ratios[name], *(round(100 * end, 2) for end in ends))
    return ratios


def _figures(outcome: Outcome, type_: str | None) -> Row:
    findings = outcome.findings.of_type(type_)
    found = counts.count(findings)
    numbers = {"Correct": found.tp, "False": found.fp, "Not found": found.fn}
    return _estimates(findings, outcome) | numbers


def _threshold(outcome: Outcome, type_: str | None) -> float | str | None:
    if type_ not in outcome.tagger.types:
        return None
    threshold = outcome.thresholds.get(type_, 0.0)
    if threshold == UNREACHED:
        return _NOT_REACHED
    return threshold if outcome.tagger.abilities.has_scores else None


def _tag_command(outcome: Outcome) -> str:
    if not outcome.tagger.abilities.can_tag:
        return ""
    return shlex.join(["hpner", "tag", outcome.tagger.name, "FILE", *outcome.settings.tag_options])
