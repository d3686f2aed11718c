"""Predictions against gold. Needs no model, and so no torch."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hpner.corpus.catalog import corpus_path
from hpner.corpus.files import read_file
from hpner.corpus.formats.records import read_any_records
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.reading.source_file import Role, SourceFile
from hpner.evaluation.measures.counts import Counts, count
from hpner.evaluation.measures.findings import judge
from hpner.evaluation.measures.pairing import Labelled, Paired, pair
from hpner.system.errors import InputError, printable
from hpner.text.mention_table import MentionTable
from hpner.text.schemes import iob2_tags
from hpner.text.sentences import Sentence, types_of

Side = str | Path | Iterable[Sentence | dict[str, Any]]  # a file, or its sentences or records
_RATIOS = {"precision": "precision", "recall": "recall", "f1-score": "f1"}


@dataclass(frozen=True)
class Scores:
    overall: Counts
    by_type: dict[str, Counts]
    paired: Paired
    gold: Labelled

    def as_json(self) -> dict[str, Any]:
        def figures(counts: Counts) -> dict[str, float | None]:
            return {key: getattr(counts, key) for key in ("tp", "fp", "fn", *_RATIOS.values())}

        by_type = {type_: figures(counts) for type_, counts in self.by_type.items()}
        return {"overall": figures(self.overall), "by_type": by_type}


def score(gold_side: Side, predicted_side: Side, reading: ReadOptions) -> Scores:
    """Read both sides and count their matches. `--tag-column` is for the gold alone."""
    gold = _labelled(gold_side, reading, "reference")
    predicted = _labelled(predicted_side, replace(reading, tag_column=None), "predictions", gold)
    paired = pair(gold, predicted)
    findings = judge(MentionTable.of(gold.sentences), paired.mentions)
    types = types_of([*gold.sentences, *predicted.sentences])
    return Scores(count(findings), {t: count(findings.of_type(t)) for t in types}, paired, gold)


def _labelled(
    side: Side, reading: ReadOptions, role: Role, gold: Labelled | None = None
) -> Labelled:
    beside = gold.sentences if gold else ()
    if isinstance(side, str | Path):
        return Labelled(str(side), read_file(corpus_path(side), reading, role, beside))
    name = "gold" if role == "reference" else role
    items = list(side)
    sentences = [item for item in items if isinstance(item, Sentence)]
    if 0 < len(sentences) < len(items):
        raise InputError(f"the {name} mix sentences from read() with records; give one kind")
    if not sentences:
        file = SourceFile(Path(name), reading, role, beside)
        sentences = list(read_any_records(file, enumerate(items, 1)))
    return Labelled(name, sentences)


def standard_report(scores: Scores) -> str:
    """seqeval's report in percent, with a dash where it would print 0 for an undefined figure."""
    from seqeval.metrics import classification_report  # brings scikit-learn, which is slow to load

    if not scores.by_type:
        return "Neither file holds a mention."
    # Tags cannot say that a mention ends inside a token, so each such gets a sentence of its own.
    mentions = scores.paired.mentions
    ragged = mentions.type[mentions.ragged].tolist()
    truth = [*map(iob2_tags, scores.gold.sentences), *[["O"]] * len(ragged)]
    tags = [*map(iob2_tags, mentions.where(~mentions.ragged).onto(scores.gold.sentences))]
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
