"""Predictions against gold. Needs no model, and so no torch."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hpner.corpus.catalog import corpus_path
from hpner.corpus.files import read_file
from hpner.corpus.formats.records import read_any_records
from hpner.corpus.reading.collector import collector_paused
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.reading.source_file import Role, SourceFile
from hpner.evaluation.measures.counts import Counts, count, error_kinds
from hpner.evaluation.measures.findings import Kind, judge
from hpner.evaluation.measures.pairing import Labelled, pair
from hpner.evaluation.measures.type_names import about_unmet_types, about_unused_renames
from hpner.system.errors import InputError, printable
from hpner.text.mention_table import MentionTable, numbered
from hpner.text.sentences import Sentence

Side = str | Path | Iterable[Sentence | dict[str, Any]]  # a file, or its sentences or records
_RATIOS = {"precision": "precision", "recall": "recall", "f1-score": "f1"}


@dataclass(frozen=True)
class Scores:
    """The counts. `invented` says how many of a type's false mentions are not in the text."""

    overall: Counts
    by_type: dict[str, Counts]
    invented: dict[str, int]
    warnings: list[str]

    def as_json(self) -> dict[str, Any]:
        def figures(counts: Counts) -> dict[str, float | None]:
            return {key: getattr(counts, key) for key in ("tp", "fp", "fn", *_RATIOS.values())}

        by_type = {type_: figures(counts) for type_, counts in self.by_type.items()}
        return {"overall": figures(self.overall), "by_type": by_type, "invented": self.invented}


@collector_paused()
def score(
    gold_side: Side, predicted_side: Side, reading: ReadOptions, renames: Mapping[str, str | None]
) -> Scores:
    """Read both sides and count their matches.

    `--tag-column` is for the gold alone, and `renames` are for the predictions' types.
    """
    gold = _labelled(gold_side, reading, "reference")
    predicted = _labelled(predicted_side, replace(reading, tag_column=None), "predictions", gold)
    paired = pair(gold, predicted)
    gold_mentions = MentionTable.of(gold.sentences).distinct()
    findings = judge(gold_mentions, paired.mentions.renamed(renames))
    by_type = {type_: findings.of_type(type_) for type_ in numbered(findings.type)[0].tolist()}
    invented = {type_: error_kinds(rows)[Kind.INVENTED] for type_, rows in by_type.items()}
    warnings = (
        paired.warning,
        about_unused_renames(paired.mentions, renames),
        about_unmet_types(gold_mentions, paired.mentions, renames),
    )
    return Scores(
        count(findings),
        {type_: count(rows) for type_, rows in by_type.items()},
        {type_: number for type_, number in invented.items() if number},
        list(filter(None, warnings)),
    )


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
    """Lay the scores out as seqeval does, in percent and with a dash for an undefined figure.

    If any strings were invented, a last column counts them.
    """
    if not scores.by_type:
        return "Neither file holds a mention."

    def cells(ratios: Iterable[float | None], counts: Counts, invented: int) -> list[object]:
        percents = ["-" if ratio is None else f"{100 * ratio:.2f}" for ratio in ratios]
        return [*percents, _support(counts), *([invented] if scores.invented else [])]

    rows: list[tuple[str, list[object]]] = []
    rows.append(("", [*_RATIOS, "support", *(["invented"] if scores.invented else [])]))
    for type_, counts in scores.by_type.items():
        invented = scores.invented.get(type_, 0)
        rows.append((printable(type_), cells(_ratios(counts), counts, invented)))
    rows.append(("", []))
    types = list(scores.by_type.values())
    averages = {
        "micro avg": _ratios(scores.overall),
        "macro avg": _means(types, [1] * len(types)),
        "weighted avg": _means(types, [_support(counts) for counts in types]),
    }
    for name, ratios in averages.items():
        rows.append((name, cells(ratios, scores.overall, sum(scores.invented.values()))))
    width = max(len(name) for name, _ in rows)
    lines = (name.rjust(width) + "".join(f"{cell:>11}" for cell in row) for name, row in rows)
    return "\n".join(line.rstrip() for line in lines)


def _support(counts: Counts) -> int:
    return counts.tp + counts.fn


def _ratios(counts: Counts) -> list[float | None]:
    return [getattr(counts, name) for name in _RATIOS.values()]


def _means(types: list[Counts], weights: list[int]) -> list[float | None]:
    """Average each ratio over the types. As in seqeval, an undefined one counts as 0."""
    columns = zip(*map(_ratios, types), strict=True)
    sums = (sum(w * (r or 0) for w, r in zip(weights, each, strict=True)) for each in columns)
    return [total / max(1, sum(weights)) for total in sums]
