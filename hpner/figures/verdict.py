"""A comparison in words: which model is better, whether that could be chance, and why."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import sqrt

from hpner.evaluation.comparison import Comparison
from hpner.evaluation.measures import counts
from hpner.evaluation.measures.findings import FALSE_POSITIVES, Findings, Kind
from hpner.evaluation.measures.intervals import Draws, interval
from hpner.evaluation.outcome import Outcome
from hpner.figures.differences import CHANCE, REAL, TOO_FEW, judged
from hpner.system.errors import counted, in_words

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
    """Say which model keeps the most recall, from the curves alone, so as to follow a drag."""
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


def conclusion(comparison: Comparison) -> str:
    """Say which model is best, by how much, and whether that could be chance."""
    behind = comparison.behind.name
    if not len(comparison.lead.gold.kind):
        return f"The gold has no {comparison.type or 'mention'} in {comparison.split.name}."
    where = comparison.type or ("each type kept" if comparison.is_reached else "any type")
    said = [_most_recall(comparison.recalls, comparison.wanted, where)]
    if comparison.is_matched and comparison.gap[0]:
        said.append(f"Against {behind}, that is {_gap(comparison, comparison.gap, 'recall')}.")
    if comparison.is_reached and not comparison.recalls[behind]:
        said.append(f"{behind} does not reach it.")
    if comparison.counts_as_set:
        said.append(_as_set(comparison))
    return " ".join(said)


def reasons(comparison: Comparison) -> list[str]:
    said = [_found(comparison), _false(comparison), _strengths(comparison), _types(comparison)]
    return [reason for reason in said if reason]


def _most_recall(recalls: Mapping[str, float | None], wanted: float, where: str) -> str:
    aim = f"{100 * wanted:.4g}% precision on {where}"
    reached = {name: recall for name, recall in recalls.items() if recall}
    if not reached:
        return f"No model here reaches {aim}."
    most = max(reached.values())
    leaders = [name for name, recall in reached.items() if recall == most]
    if len(leaders) > 1:
        return f"At {aim}, {in_words(leaders)} tie, with {most:.1%} recall."
    if len(reached) == 1:
        return f"At {aim}, {leaders[0]} keeps {most:.1%} recall."
    return f"At {aim}, {leaders[0]} keeps the most recall: {most:.1%}."


def _as_set(comparison: Comparison) -> str:
    gaps = [_gap(comparison, gap, name.lower()) for name, gap in comparison.gaps_as_set.items()]
    said = ", and ".join(filter(None, gaps))
    return f"As set, {comparison.ahead.name} against {comparison.behind.name} has {said}."


def _gap(comparison: Comparison, draws: Draws, what: str) -> str | None:
    gap = interval(100 * draws)
    if not gap:
        return None
    if not gap.estimate:
        return f"the same {what}"
    size = f"{abs(gap.estimate):.1f} points {'more' if gap.estimate > 0 else 'less'} {what}"
    return f"{size} ({_JUDGEMENTS[judged(comparison, gap)]})"


def _found(comparison: Comparison) -> str:
    """Say how many mentions only one of the two finds, and what the second made of those."""
    ahead, behind = comparison.ahead.name, comparison.behind.name
    lost, won = len(comparison.lead.only_ahead.kind), len(comparison.lead.only_behind.kind)
    if not (lost or won):
        return ""
    has_scores = comparison.behind.tagger.abilities.has_scores
    fates = (
        "scores {:,} under its threshold" if has_scores else "leaves out {:,} with their type",
        "gives {:,} a wrong span or type",
        "finds nothing at {:,}",
    )
    causes = sorted(zip(comparison.losses, fates, strict=True), reverse=True)
    why = in_words([words.format(number) for number, words in causes if number])
    said = (
        f"{'At that precision' if comparison.is_matched else 'As set'}, {ahead} finds "
        f"{counted(lost, 'mention')} that {behind} misses, and misses {won:,} that {behind} finds."
    )
    return f"{said} Of the {lost:,}, {behind} {why}." if why else said


def _false(comparison: Comparison) -> str:
    """Say how many false mentions each makes, and in what sort they differ most."""
    ours = comparison.rows(comparison.ahead).of_kinds(FALSE_POSITIVES)
    theirs = comparison.rows(comparison.behind).of_kinds(FALSE_POSITIVES)
    said = (
        f"{comparison.ahead.name} makes {counted(len(ours.kind), 'false mention')}, and "
        f"{comparison.behind.name} makes {len(theirs.kind):,}."
    )
    if Kind.INVENTED in ours.kind or Kind.INVENTED in theirs.kind:
        first, second = (counts.error_kinds(false)[Kind.INVENTED] for false in (ours, theirs))
        said += f" Of those, {first:,} and {second:,} are invented: strings that the text lacks."
    gaps = [_widest(tally(ours), tally(theirs)) for tally in (_by_kind, _by_confusion)]
    widest = " and in ".join(filter(None, gaps))
    return f"{said} They differ most in {widest}." if widest else said


def _by_kind(false: Findings) -> Counter[str]:
    """Count each kind of error. They keep the order of the text, which settles a tie."""
    by_kind = counts.error_kinds(false)
    return Counter({f"“{kind.label}”": by_kind[kind] for kind in map(Kind, false.kind)})


def _by_confusion(false: Findings) -> Counter[str]:
    pairs = counts.confusions(false)
    return Counter({f"{gold} taken for {type_}": n for (gold, type_), n in pairs.items()})


def _widest(ours: Counter[str], theirs: Counter[str]) -> str | None:
    notable = [name for name in ours | theirs if _is_notable(ours[name], theirs[name])]
    name = max(notable, key=lambda name: abs(ours[name] - theirs[name]), default=None)
    return name and f"{name} ({ours[name]:,} against {theirs[name]:,})"


def _strengths(comparison: Comparison) -> str:
    """Name the slice on which each has its widest lead that is beyond chance."""
    parts = [group for group in comparison.groups if group.gold < len(comparison.lead.gold.kind)]
    said = []
    for name, sign in ((comparison.ahead.name, 1), (comparison.behind.name, -1)):
        gains = [group for group in parts if sign * group.lead > 0]
        notable = [group for group in gains if _is_notable(group.only_ahead, group.only_behind)]
        if not notable:
            continue
        best = max(notable, key=lambda group: abs(group.lead))
        where = _GROUPS[best.by].format(best.name)
        size = f"{abs(best.lead):.1f} points of recall"
        if any(abs(group.lead) > abs(best.lead) for group in gains):
            said.append(f"{name} gains {size} on {where}. Its wider leads could be chance.")
        else:
            said.append(f"{name} gains most on {where}: {size}.")
    return " ".join(said)


def _types(comparison: Comparison) -> str:
    """Name the types on which another model wins, and those that one must leave out."""
    level = f"{100 * comparison.wanted:.4g}%"
    said = [
        f"On {in_words(types)}, {name} keeps more at {level}."
        for name, types in comparison.other_winners().items()
    ]
    for outcome in (comparison.ahead, comparison.behind):
        if not comparison.type and comparison.recalls[outcome.name]:
            unreached = comparison.unreached(outcome)
            if unreached:
                said.append(f"At {level}, {outcome.name} must leave out {in_words(unreached)}.")
    return " ".join(said)


def _is_notable(ours: int, theirs: int) -> bool:
    """Say whether two counts differ by more than chance, by the sign test."""
    return abs(ours - theirs) > _NOTABLE * sqrt(ours + theirs)
