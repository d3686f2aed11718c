"""Operating points, and what they do on a split."""

import shlex
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from hpner.analysis.counts import Counts, count
from hpner.analysis.curves import Curve, curve
from hpner.analysis.findings import Findings, judge
from hpner.analysis.seen import Seen
from hpner.corpus.table import MentionTable
from hpner.models.costs import Costs
from hpner.models.settings import UNREACHED, Abilities, Settings
from hpner.workflows.evaluation.mentions import mentions_of
from hpner.workflows.evaluation.splits import Split
from hpner.workflows.models.sources import Model

_THREADS = ThreadPoolExecutor()  # kept, since torch takes milliseconds to set a new thread up
_O_BIASES = (-4.0, -2.0, -1.0, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0)


@dataclass(frozen=True, eq=False)
class Decoded:
    """A model's mentions before any threshold."""

    mentions: MentionTable
    findings: Findings
    curves: dict[str | None, Curve] = field(default_factory=dict)  # by type, as they are asked for


@dataclass(frozen=True, eq=False)
class Outcome:
    """An operating point on a split. A threshold of `UNREACHED` keeps nothing of its type.

    An export cannot go below its own thresholds, so `decoded` is cut there, and `uncut` is not.
    """

    name: str
    model: Model
    split: Split
    settings: Settings
    thresholds: dict[str, float]
    decoded: Decoded
    uncut: MentionTable

    @cached_property
    def findings(self) -> Findings:
        if not self.thresholds:
            return self.decoded.findings
        return _cut(self.decoded, self.split, tuple(self.thresholds.items())).findings

    @cached_property
    def seen(self) -> Seen | None:
        """The model's training text or, for one that cannot tell, the corpus's."""
        return self.model.seen or self.split.corpus_seen

    def curve(self, type_: str | None) -> Curve:
        known = self.decoded.curves
        if type_ not in known:
            known[type_] = curve(self.decoded.findings.of_type(type_), self.split.document)
        return known[type_]

    def on(self, split: Split) -> "Outcome":
        return evaluate(self.name, self.model, split, self.settings)

    def by_o_bias(self, type_: str | None) -> dict[float, Counts]:
        """At these costs and no threshold: the baseline of Minkov et al. (2006)."""
        costs, split = self.settings.costs, self.model.view_of(self.split)
        return {b: _count_at(self.model, split, costs, b, type_) for b in _O_BIASES}

    def matched(self, precision: float) -> "Outcome":
        """With each type's threshold read off this split's own curve."""
        points = {type_: self.curve(type_).at_precision(precision) for type_ in self.model.types}
        thresholds = {t: point.threshold if point else UNREACHED for t, point in points.items()}
        return replace(self, thresholds=thresholds)


def evaluate(
    name: str, model: Model, split: Split, settings: Settings, focus: str | None = None
) -> Outcome:
    """With a `focus`, only that type has a curve, and decoding takes half the time."""
    settings = in_force(settings, model)
    scored = frozenset({focus, *settings.thresholds}) if focus and settings.moves_decoding else None
    decoded = _decoded(model, model.view_of(split), settings.costs, settings.o_bias, scored)
    uncut = decoded.mentions
    if model.exported:
        decoded = _cut(decoded, split, tuple(model.exported.cutoffs.items()))
    return Outcome(name, model, split, settings, settings.cutoffs, decoded, uncut)


def side_by_side(
    models: Mapping[str, Model], split: Split, settings: Settings, focus: str | None
) -> list[Outcome]:
    """Decoding leaves Python's lock, so models that must decode again do it at the same time."""

    def outcome(name: str) -> Outcome:
        found = evaluate(name, models[name], split, settings, focus)
        found.findings.of_type(focus), found.curve(focus)  # while other models still decode
        return found

    return [*(_THREADS.map(outcome, models) if settings.moves_decoding else map(outcome, models))]


def in_force(settings: Settings, model: Model) -> Settings:
    """Give the settings at which a model runs. An export keeps its own, or stricter thresholds."""
    settings = applicable(settings, model.abilities)
    return model.exported.tightened(settings.thresholds) if model.exported else settings


def applicable(settings: Settings, model: Abilities) -> Settings:
    """Without what this model cannot take, and without what changes nothing."""
    costs, types = settings.costs, model.types
    if costs and (costs.are_neutral or model.why_no_costs or costs.target not in types):
        costs = None
    thresholds = {t: value for t, value in settings.thresholds.items() if value and t in types}
    bias = settings.o_bias * model.can_tag
    return Settings(thresholds if model.has_scores else {}, costs, bias, settings.left_out)


def tag_options(settings: Settings) -> list[str]:
    """The options that make `hpner tag` act at these settings."""
    options = [("--threshold", f"{t}={value:.15g}") for t, value in settings.thresholds.items()]
    if costs := settings.costs:
        options.append(("--cost", f"{costs.target}={costs.false_target:.15g}"))
        options.append(("--other-cost", f"{costs.other:.15g}"))
    if costs and costs.missed:
        options.append(("--missed-cost", f"{costs.missed:.15g}"))
    if settings.o_bias:
        options.append(("--o-bias", f"{settings.o_bias:.15g}"))
    return [word for option in options for word in option]


def tag_command(outcome: Outcome) -> str:
    if not outcome.model.abilities.can_tag:
        return ""
    return shlex.join(["hpner", "tag", outcome.model.name, "FILE", *tag_options(outcome.settings)])


@lru_cache(maxsize=48)
def _decoded(
    model: Model, split: Split, costs: Costs | None, o_bias: float, scored: frozenset[str] | None
) -> Decoded:
    mentions = mentions_of(model, split, costs, o_bias, scored)
    return Decoded(mentions, judge(split.gold, mentions))


@lru_cache(maxsize=16)
def _cut(decoded: Decoded, split: Split, thresholds: tuple[tuple[str, float], ...]) -> Decoded:
    kept = decoded.mentions.thresholded(dict(thresholds))
    return Decoded(kept, judge(split.gold, kept))


@lru_cache(maxsize=1024)
def _count_at(
    model: Model, split: Split, costs: Costs | None, o_bias: float, type_: str | None
) -> Counts:
    mentions = mentions_of(model, split, costs, o_bias, ())
    return count(judge(split.gold, mentions).of_type(type_))
