"""A contest in words: which model is better, whether that could be chance, and why."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import sqrt

from hpner.analysis import counts
from hpner.analysis.findings import FALSE_POSITIVES, Kind
from hpner.analysis.intervals import Draws, interval
from hpner.errors import counted, in_words
from hpner.figures.differences import CHANCE, REAL, TOO_FEW, judged
from hpner.workflows.evaluation.contest import Contest
from hpner.workflows.evaluation.points import Outcome

_NOTABLE = 2.5  # standard errors; more than the usual 2, since the widest of many gaps is picked
_GROUPS = {
    "Tokens": "mentions of length {}",
    "In training": "mentions {} in training",
    "Capitalization": "mentions whose case is “{}”",
    "Sentence length": "sentences of {}",
}
_JUDGEMENTS = {
    REAL: "too much to be chance",
    CHANCE: "which could be chance",
    TOO_FEW: "on too few documents to be sure",
}


def leader(outcomes: Sequence[Outcome], type_: str | None, wanted: float) -> str:
    """Read off the curves, which is quick enough to follow a drag."""
    points = {o.name: o.curve(type_).at_precision(wanted) for o in outcomes}
    recalls = {name: point and point.recall for name, point in points.items()}
    return _most_recall(recalls, wanted, type_ or "all types together")


def promise_ahead(promised: Mapping[str, float], split: str | None) -> str:
    """Say what the best promise would keep, from each model's estimate."""
    if not promised:
        return f"On {split}; Export says what can be promised."
    best = max(promised, key=promised.__getitem__)
    if not promised[best]:
        return f"On {split}. Judging by dev, this much test text cannot promise that."
    premise = "If the test text is no harder than dev"
    return f"On {split}. {premise}, {best} can promise about {promised[best]:.0%} recall."


def conclusion(contest: Contest) -> str:
    behind = contest.behind.name
    if not len(contest.lead.gold.kind):
        return f"The gold has no {contest.type or 'mention'} in {contest.split.name}."
    where = contest.type or ("each type kept" if contest.is_reached else "any type")
    said = [_most_recall(contest.recalls, contest.wanted, where)]
    if contest.is_matched and contest.gap[0]:
        said.append(f"Against {behind}, that is {_gap(contest, contest.gap, 'recall')}.")
    if contest.is_reached and not contest.recalls[behind]:
        said.append(f"{behind} does not reach it.")
    if contest.counts_as_set:
        said.append(_as_set(contest))
    return " ".join(said)


def reasons(contest: Contest) -> list[str]:
    return [*filter(None, (why(contest) for why in (_found, _false, _strengths, _types)))]


def _most_recall(recalls: Mapping[str, float | None], wanted: float, where: str) -> str:
    aim = f"{100 * wanted:.4g}% precision on {where}"
    if not (most := max(filter(None, recalls.values()), default=None)):
        return f"No model here reaches {aim}."
    first = [name for name, recall in recalls.items() if recall == most]
    if len(first) > 1:
        return f"At {aim}, {in_words(first)} tie, with {most:.1%} recall."
    if sum(map(bool, recalls.values())) == 1:
        return f"At {aim}, {first[0]} keeps {most:.1%} recall."
    return f"At {aim}, {first[0]} keeps the most recall: {most:.1%}."


def _as_set(contest: Contest) -> str:
    gaps = [_gap(contest, gap, name.lower()) for name, gap in contest.gaps_as_set.items()]
    said = ", and ".join(filter(None, gaps))
    return f"As set, {contest.ahead.name} against {contest.behind.name} has {said}."


def _gap(contest: Contest, draws: Draws, what: str) -> str | None:
    if not (gap := interval(100 * draws)):
        return None
    if not gap.estimate:
        return f"the same {what}"
    size = f"{abs(gap.estimate):.1f} points {'more' if gap.estimate > 0 else 'less'} {what}"
    return f"{size} ({_JUDGEMENTS[judged(contest, gap)]})"


def _found(contest: Contest) -> str:
    ahead, behind = contest.ahead.name, contest.behind.name
    lost, won = len(contest.lead.only_ahead.kind), len(contest.lead.only_behind.kind)
    if not (lost or won):
        return ""
    has_scores = contest.behind.model.abilities.has_scores
    fates = (
        "scores {:,} under its threshold" if has_scores else "leaves out {:,} with their type",
        "gives {:,} a wrong span or type",
        "finds nothing at {:,}",
    )
    causes = sorted(zip(contest.losses, fates, strict=True), reverse=True)
    why = in_words([words.format(number) for number, words in causes if number])
    said = (
        f"{'At that precision' if contest.is_matched else 'As set'}, {ahead} finds "
        f"{counted(lost, 'mention')} that {behind} misses, and misses {won:,} that {behind} finds."
    )
    return f"{said} Of the {lost:,}, {behind} {why}." if why else said


def _false(contest: Contest) -> str:
    rows = [contest.rows(o).of_kinds(FALSE_POSITIVES) for o in (contest.ahead, contest.behind)]
    kinds = (Counter(f"“{Kind(kind).label}”" for kind in own.kind) for own in rows)
    pairs = (
        Counter({f"{gold} taken for {type_}": n for (gold, type_), n in confused.items()})
        for confused in map(counts.confusions, rows)
    )
    said = (
        f"{contest.ahead.name} makes {counted(len(rows[0].kind), 'false mention')}, and "
        f"{contest.behind.name} makes {len(rows[1].kind):,}."
    )
    widest = [*filter(None, [_widest(*kinds), _widest(*pairs)])]
    return f"{said} They differ most in {' and in '.join(widest)}." if widest else said


def _widest(ours: Counter[str], theirs: Counter[str]) -> str | None:
    notable = [name for name in ours | theirs if _is_notable(ours[name], theirs[name])]
    name = max(notable, key=lambda name: abs(ours[name] - theirs[name]), default=None)
    return name and f"{name} ({ours[name]:,} against {theirs[name]:,})"


def _strengths(contest: Contest) -> str:
    parts = (group for group in contest.groups if group.gold < len(contest.lead.gold.kind))
    notable = [group for group in parts if _is_notable(group.only_ahead, group.only_behind)]
    said = []
    for name, sign in ((contest.ahead.name, 1), (contest.behind.name, -1)):
        if own := [group for group in notable if sign * group.lead > 0]:
            best = max(own, key=lambda group: abs(group.lead))
            where = _GROUPS[best.by].format(best.name)
            said.append(f"{name} gains most on {where}: {abs(best.lead):.1f} points of recall.")
    return " ".join(said)


def _types(contest: Contest) -> str:
    level = f"{100 * contest.wanted:.4g}%"
    said = [
        f"On {in_words(types)}, {name} keeps more at {level}."
        for name, types in contest.other_winners().items()
    ]
    if not contest.type:
        said += [
            f"At {level}, {outcome.name} must leave out {in_words(types)}."
            for outcome in (contest.ahead, contest.behind)
            if contest.recalls[outcome.name] and (types := contest.unreached(outcome))
        ]
    return " ".join(said)


def _is_notable(ours: int, theirs: int) -> bool:
    """By the sign test."""
    return abs(ours - theirs) > _NOTABLE * sqrt(ours + theirs)
