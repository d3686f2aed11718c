"""Predictions against gold. Needs no model, and so no torch."""

from dataclasses import dataclass
from typing import Any

from hpner.evaluation.measures.counts import Counts, count
from hpner.evaluation.measures.findings import judge
from hpner.evaluation.measures.pairing import Labelled, Paired, pair
from hpner.system.errors import printable
from hpner.text.mention_table import MentionTable
from hpner.text.schemes import iob2_tags
from hpner.text.sentences import types_of

_RATIOS = {"precision": "precision", "recall": "recall", "f1-score": "f1"}


@dataclass(frozen=True)
class Scores:
    overall: Counts
    by_type: dict[str, Counts]
    paired: Paired

    def as_json(self) -> dict[str, Any]:
        def figures(counts: Counts) -> dict[str, float | None]:
            return {key: getattr(counts, key) for key in ("tp", "fp", "fn", *_RATIOS.values())}

        by_type = {type_: figures(counts) for type_, counts in self.by_type.items()}
        return {"overall": figures(self.overall), "by_type": by_type}


def score(gold: Labelled, predicted: Labelled) -> Scores:
    paired = pair(gold, predicted)
    findings = judge(MentionTable.of(gold.sentences), paired.mentions)
    types = types_of([*gold.sentences, *predicted.sentences])
    return Scores(count(findings), {t: count(findings.of_type(t)) for t in types}, paired)


def standard_report(gold: Labelled, scores: Scores) -> str:
    """seqeval's report in percent, with a dash where it would print 0 for an undefined figure."""
    from seqeval.metrics import classification_report  # brings scikit-learn, which is slow to load

    if not scores.by_type:
        return "Neither file holds a mention."
    # Tags cannot say that a mention ends inside a token, so each such gets a sentence of its own.
    mentions = scores.paired.mentions
    ragged = mentions.type[mentions.ragged].tolist()
    truth = [*map(iob2_tags, gold.sentences), *[["O"]] * len(ragged)]
    tags = [*map(iob2_tags, mentions.where(~mentions.ragged).onto(gold.sentences))]
    tags += [[f"B-{type_}"] for type_ in ragged]
    report = classification_report(truth, tags, output_dict=True, zero_division=0)
    exact = {**scores.by_type, "micro avg": scores.overall}
    width = max(len(printable(name)) for name in report)
    lines = [" " * width + "".join(f"{heading:>11}" for heading in [*_RATIOS, "support"])]
    for name, row in report.items():
        cells = [
            "-" if name in exact and getattr(exact[name], ours) is None else f"{100 * row[key]:.2f}"
            for key, ours in _RATIOS.items()
        ]
        if name == "micro avg":
            lines.append("")
        figures = "".join(f"{cell:>11}" for cell in [*cells, int(row["support"])])
        lines.append(printable(name).rjust(width) + figures)
    return "\n".join(lines)
