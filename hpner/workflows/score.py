"""Predictions against gold. Needs no model, and so no torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hpner.analysis.counts import Counts, count
from hpner.analysis.findings import judge
from hpner.corpus.schemes import iob2_tags
from hpner.corpus.sentences import Sentence, types_of
from hpner.corpus.table import MentionTable
from hpner.errors import InputError, shorten

_RATIOS = {"precision": "precision", "recall": "recall", "f1-score": "f1"}


class Labelled(NamedTuple):
    """`name` stands for the sentences in messages, and is a path if they came from a file."""

    name: str
    sentences: Sequence[Sentence]


@dataclass(frozen=True)
class Scores:
    """`respelt` counts the tokens that the predictions spell otherwise than the gold."""

    overall: Counts
    by_type: dict[str, Counts]
    respelt: int

    def as_json(self) -> dict[str, Any]:
        def figures(counts: Counts) -> dict[str, float | None]:
            return {key: getattr(counts, key) for key in ("tp", "fp", "fn", *_RATIOS.values())}

        by_type = {type_: figures(counts) for type_, counts in self.by_type.items()}
        return {"overall": figures(self.overall), "by_type": by_type}

    @property
    def warning(self) -> str | None:
        if not self.respelt:
            return None
        return f"tokens spelt differently in the predictions: {self.respelt}; matched by position"


def score(gold: Labelled, predicted: Labelled) -> Scores:
    respelt = _align(gold, predicted)
    findings = judge(MentionTable.of(gold.sentences), MentionTable.of(predicted.sentences))
    types = types_of([*gold.sentences, *predicted.sentences])
    return Scores(count(findings), {t: count(findings.of_type(t)) for t in types}, respelt)


def standard_report(gold: Labelled, predicted: Labelled, scores: Scores) -> str:
    """seqeval's report in percent, with a dash where it would print 0 for an undefined figure."""
    from seqeval.metrics import classification_report  # brings scikit-learn, which is slow to load

    if not scores.by_type:
        return "Neither file holds a mention."
    tags = ([iob2_tags(s) for s in side.sentences] for side in (gold, predicted))
    report = classification_report(*tags, output_dict=True, zero_division=0)
    exact = {**scores.by_type, "micro avg": scores.overall}
    width = max(map(len, report))
    lines = [" " * width + "".join(f"{heading:>11}" for heading in [*_RATIOS, "support"])]
    for name, row in report.items():
        cells = [
            "-" if name in exact and getattr(exact[name], ours) is None else f"{100 * row[key]:.2f}"
            for key, ours in _RATIOS.items()
        ]
        lines += [""] * (name == "micro avg")
        lines.append(
            f"{name:>{width}}" + "".join(f"{c:>11}" for c in [*cells, int(row["support"])])
        )
    return "\n".join(lines)


def _align(gold: Labelled, predicted: Labelled) -> int:
    """Sentences pair off by position. Returns how many tokens are spelt differently."""
    known, respelt = {sentence.tokens for sentence in gold.sentences}, 0
    for number, (ours, theirs) in enumerate(zip(gold.sentences, predicted.sentences, strict=False)):
        if ours.tokens == theirs.tokens:
            continue
        if len(ours.tokens) != len(theirs.tokens) or theirs.tokens in known:
            place = gold.name if ours.line is None else f"{gold.name}:{ours.line}"
            cause = f"sentence {number + 1} differs from the gold's: {_quoted(theirs)} here"
            raise InputError.at(predicted.name, theirs.line, f"{cause}, {_quoted(ours)} at {place}")
        respelt += sum(a != b for a, b in zip(ours.tokens, theirs.tokens, strict=True))
    if len(gold.sentences) != len(predicted.sentences):
        shorter, longer = sorted((gold, predicted), key=lambda side: len(side.sentences))
        paired = len(shorter.sentences)
        cause = f"sentence {paired + 1} is missing from {shorter.name}, which ends before it"
        raise InputError.at(longer.name, longer.sentences[paired].line, cause)
    return respelt


def _quoted(sentence: Sentence) -> str:
    return f"{shorten(' '.join(sentence.tokens), 40)} ({len(sentence.tokens)} tokens)"
