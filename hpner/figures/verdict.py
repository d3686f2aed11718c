"""Which model is better, whether that could be chance, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import pandas as pd

from hpner.analysis import leads
from hpner.analysis.clusters import FEWEST_DOCUMENTS
from hpner.analysis.counts import LENGTH_LABELS, count, length_class, percent
from hpner.analysis.findings import FALSE_NEGATIVES, Findings, Kind
from hpner.analysis.intervals import Draws, Interval, Resampler, interval, ratio
from hpner.analysis.slices import sliced
from hpner.figures.layout import ALL_TYPES
from hpner.figures.tables import MODEL, frame
from hpner.workflows.evaluation.points import Outcome, most_recall_first

_FEWEST_IN_A_GROUP = 30  # for its lead to be worth a word
_LOSSES = (
    "scores {:,} under its threshold",
    "gives {:,} a wrong span or type",
    "finds nothing at {:,}",
)
_GROUPS = {
    "Tokens": "mentions of length {}",
    "In training": "mentions {} in training",
    "Capitalization": "mentions whose case is “{}”",
    "Sentence length": "sentences of {}",
}
_JUDGEMENTS = {
    "real": "which is real",
    "could be chance": "which could be chance",
    "too few documents to say": "on too few documents to be sure",
}


class _Group(NamedTuple):
    by: str
    name: str
    gold: int
    only_ahead: int
    only_behind: int

    @property
    def lead(self) -> float:
        return 100 * (self.only_ahead - self.only_behind) / self.gold


def leader(outcomes: Sequence[Outcome], type_: str | None, wanted: float) -> str:
    """Quick enough to follow a drag."""
    points = {o.name: o.curve(type_).at_precision(wanted) for o in outcomes}
    recalls = {name: point.recall for name, point in points.items() if point}
    aim = f"{100 * wanted:.4g}% precision on {type_ or ALL_TYPES.lower()}"
    if not recalls:
        return f"No model here reaches {aim}."
    most = max(recalls.values())
    first = [name for name, recall in recalls.items() if recall == most]
    if len(first) > 1:
        return f"At {aim}, {' and '.join(first)} tie, with {most:.1%} recall."
    if len(recalls) == 1:
        return f"At {aim}, {first[0]} keeps {most:.1%} recall."
    return f"At {aim}, {first[0]} keeps the most recall: {most:.1%}."


class Verdict:
    """On the best two of some outcomes, by a paired bootstrap over documents.

    They meet at the precision wanted if both reach it, and else as they are set.
    """

    def __init__(self, outcomes: Sequence[Outcome], type_: str | None, wanted: float) -> None:
        self._type, self._wanted, self._split = type_, wanted, outcomes[0].split
        self._resampler = Resampler(self._split.sentences)
        self._ranked = most_recall_first(outcomes, type_, wanted)
        first, *others = self._ranked
        rivals = (o for o in others if o.uncut is not first.uncut or o.model.point)  # no own pin
        pair = first, next(rivals, others[0])
        reach = [bool(outcome.curve(type_).at_precision(wanted)) for outcome in pair]
        self.is_reached, self.is_matched = any(reach), all(reach)
        self.ahead, self.behind = map(self._at_wanted, pair) if self.is_matched else pair

    @cached_property
    def lead(self) -> leads.Lead:
        return leads.lead(self._rows(self.ahead), self._rows(self.behind))

    @cached_property
    def conclusion(self) -> str:
        first, behind = leader(self._ranked, self._type, self._wanted), self.behind.name
        gaps = "; and ".join(self._in_words(gap, name.lower()) for name, gap in self._gaps.items())
        if self.is_matched:
            return f"{first} Against {behind}, it has {gaps}."
        if self.is_reached:
            first += f" {behind} does not reach it."
        return f"{first} As set, {self.ahead.name} against {behind} has {gaps}."

    @cached_property
    def reasons(self) -> str:
        ahead, behind, lost = self.ahead.name, self.behind.name, self.lead.only_ahead
        false = [count(self._rows(outcome)).fp for outcome in (self.ahead, self.behind)]
        parts = [
            f"{'At that precision' if self.is_matched else 'As set'}, {ahead} finds "
            f"{len(lost.kind):,} mentions that {behind} does not, and {behind} "
            f"{len(self.lead.only_behind.kind):,} the other way. They make {false[0]:,} and "
            f"{false[1]:,} false ones."
        ]
        losses = leads.losses(lost, self.behind.decoded.findings.of_type(self._type))
        if causes := [(n, words) for n, words in zip(losses, _LOSSES, strict=True) if n]:
            listed = "; ".join(words.format(n) for n, words in sorted(causes, reverse=True))
            parts.append(f"Of those {len(lost.kind):,}, {behind} {listed}.")
        gap = interval(self._gaps["Recall"])
        large = [g for g in self._groups if _FEWEST_IN_A_GROUP <= g.gold < len(self.lead.gold.kind)]
        if large and gap and gap.low > 0:
            widest = max(large, key=lambda group: group.lead)
            where = _GROUPS[widest.by].format(widest.name)
            parts.append(f"The lead is widest on {where}: {widest.lead:.0f} points.")
        return " ".join(parts)

    def differences(self) -> pd.DataFrame:
        rows = []
        for ahead, behind in combinations(self._recalls, 2):
            ours, theirs = self._recalls[ahead], self._recalls[behind]
            names = {MODEL: ahead, "Recall": percent(ours[0]), "Against": behind}
            rows.append(names | self._as_cells(ours - theirs))
            if not ours[0]:
                rows[-1]["The difference"] = "neither reaches it"
        return frame(rows)

    def differences_as_set(self) -> pd.DataFrame:
        ratios = {outcome.name: self._ratios(outcome) for outcome in self._ranked}
        return frame(
            [
                {MODEL: ahead, "Against": behind, "In": name.lower()}
                | self._as_cells(ratios[ahead][name] - ratios[behind][name])
                for ahead, behind in combinations(ratios, 2)
                for name in ratios[ahead]
            ]
        )

    def where(self) -> pd.DataFrame:
        headings = [
            "Sliced by",
            "Slice",
            "Gold",
            f"Only {self.ahead.name}",
            f"Only {self.behind.name}",
        ]
        rows = [[*group, round(group.lead, 2)] for group in self._groups]
        return pd.DataFrame(rows, columns=[*headings, "Lead in recall"], dtype=object)

    @cached_property
    def _gaps(self) -> dict[str, Draws]:
        """Between the first two."""
        if self.is_matched:
            return {"Recall": self._recalls[self.ahead.name] - self._recalls[self.behind.name]}
        ours, theirs = self._ratios(self.ahead), self._ratios(self.behind)
        return {name: ours[name] - theirs[name] for name in ours}

    @cached_property
    def _recalls(self) -> dict[str, Draws]:
        return {
            o.name: self._resampler.recall_at(o.decoded.findings.of_type(self._type), self._wanted)
            for o in self._ranked
        }

    @cached_property
    def _groups(self) -> list[_Group]:
        each = zip(*map(self._sliced, self.lead), strict=True)
        groups = (_Group(*parts[0][:2], *(len(rows.kind) for *_, rows in parts)) for parts in each)
        return [group for group in groups if group.gold]

    def _sliced(self, rows: Findings) -> Iterator[tuple[str, str, Findings]]:
        for index, label in enumerate(LENGTH_LABELS):
            yield "Tokens", label, rows.where(length_class(rows.length) == index)
        seen = self.ahead.seen
        yield from sliced(rows, self._split.sentences, seen.mentions if seen else None)

    def _rows(self, outcome: Outcome) -> Findings:
        return outcome.findings.of_type(self._type)

    def _at_wanted(self, outcome: Outcome) -> Outcome:
        point = outcome.curve(self._type).at_precision(self._wanted)
        assert point
        types = [self._type] if self._type else outcome.model.types
        return replace(outcome, thresholds=dict.fromkeys(types, point.threshold))

    def _ratios(self, outcome: Outcome) -> dict[str, Draws]:
        rows, drawn = self._rows(outcome), self._resampler.count
        correct = drawn(rows.of_kinds((Kind.CORRECT,)))
        return {
            "Precision": ratio(correct, drawn(rows.where(rows.is_predicted))),
            "Recall": ratio(correct, correct + drawn(rows.of_kinds(FALSE_NEGATIVES))),
        }

    def _judged(self, gap: Interval) -> str:
        if self._split.document[-1] + 1 < FEWEST_DOCUMENTS:
            return "too few documents to say"
        if not (gap.low or gap.high):
            return "the same"
        return "real" if gap.excludes_zero else "could be chance"

    def _in_words(self, draws: Draws, what: str) -> str:
        if not (gap := interval(100 * draws)):
            return f"no {what} to compare"
        if not gap.estimate:
            return f"the same {what}"
        size = f"{abs(gap.estimate):.1f} points {'more' if gap.estimate > 0 else 'less'} {what}"
        return f"{size}, {_JUDGEMENTS[self._judged(gap)]}"

    def _as_cells(self, draws: Draws) -> dict[str, Any]:
        if not (gap := interval(100 * draws)):
            return {"Lead": None, "95% interval": "–", "The difference": "undefined"}
        return {
            "Lead": round(gap.estimate, 2),
            "95% interval": f"{gap.low:.1f} to {gap.high:.1f}",
            "The difference": self._judged(gap),
        }
