"""How far a comparison can be trusted: slices, calibration and the gold."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from hpner.evaluation.measures.calibration import Calibration, reliability
from hpner.evaluation.measures.counts import count
from hpner.evaluation.measures.doubts import doubts
from hpner.evaluation.measures.findings import Findings
from hpner.evaluation.measures.slices import sliced
from hpner.evaluation.outcome import Outcome
from hpner.figures.layout import Figure, axis, figure, marked_line
from hpner.figures.palette import GREY, Palette
from hpner.figures.tables import GOLD_TYPE, MODEL, TYPE, frame, ratios_with_intervals


def slices(outcomes: Sequence[Outcome], type_: str | None) -> pd.DataFrame:
    rows: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for outcome in sorted(outcomes, key=lambda outcome: outcome.seen is None):
        known = outcome.seen.mentions if outcome.seen else None
        findings = outcome.findings.of_type(type_)
        for by, name, found in sliced(findings, outcome.split.sentences, known):
            if len(found.kind):
                counts, start = count(found), {"By": by, "Slice": name, MODEL: outcome.name}
                ratios = ratios_with_intervals(found, outcome.split.document)
                rows.setdefault((by, name), []).append(
                    start | {"Gold": counts.tp + counts.fn} | ratios
                )
    return frame([row for group in rows.values() for row in group])


def reliability_diagrams(
    outcomes: Sequence[Outcome], calibrations: Mapping[str, Calibration], palette: Palette
) -> list[Figure]:
    """Of the scores as they are, and then of those that have a calibration. It takes all types."""

    def diagram(title: str, claim: str, maps: Mapping[str, Calibration | None]) -> Figure:
        traces = []
        for outcome in (outcome for outcome in outcomes if outcome.name in maps):
            claimed, observed, sizes = reliability(outcome.decoded.findings, maps[outcome.name])
            x, y = ((100 * share).round(1).tolist() for share in (claimed, observed))
            hover = "%{customdata} mentions<br>claimed %{x}%<br>right %{y}%"
            traces.append(
                marked_line(outcome.name, x, y, palette, hover) | {"customdata": sizes.tolist()}
            )
        diagonal = {"type": "line", "x0": 0, "y0": 0, "x1": 100, "y1": 100}
        axes = {"xaxis": axis(claim, range=[0, 102]), "yaxis": axis("Right (%)", range=[0, 104])}
        return figure(
            title,
            traces,
            shapes=[diagonal | {"line": {"color": GREY, "width": 1, "dash": "dash"}}],
            **axes,
        )

    as_they_are = dict.fromkeys(outcome.name for outcome in outcomes)
    figures = [diagram("Reliability of the scores", "Score × 100", as_they_are)]
    if calibrations:
        figures.append(diagram("After calibration on dev", "Chance claimed (%)", calibrations))
    return figures


def doubted_gold(
    outcomes: Sequence[Outcome], type_: str | None, calibrations: Mapping[str, Calibration]
) -> pd.DataFrame:
    def calibrated(outcome: Outcome) -> Findings:
        findings, fit = outcome.decoded.findings, calibrations.get(outcome.name)
        return replace(findings, score=fit(findings.score)) if fit else findings

    rows, sentences = [], outcomes[0].split.sentences
    for doubt in doubts([*map(calibrated, outcomes)]):
        if type_ not in (None, doubt.type, doubt.gold_type):
            continue
        sentence, stop = sentences[doubt.sentence], doubt.first + doubt.length
        gold = [m for m in sentence.mentions if m.first < stop and m.last >= doubt.first]
        rows.append(
            {
                "Sentence": doubt.sentence + 1,
                "Line": sentence.line,
                "Models say": " ".join(sentence.tokens[doubt.first : stop]),
                TYPE: doubt.type,
                "Gold says": " / ".join(
                    " ".join(sentence.tokens[m.first : m.last + 1]) for m in gold
                ),
                GOLD_TYPE: doubt.gold_type,
                "Support": round(100 * doubt.support, 2),
                "From": ", ".join(outcomes[index].name for index in doubt.models),
                "Text": sentence.text_and_offsets().text,
            }
        )
    return frame(rows)
