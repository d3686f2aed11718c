"""Everything that the user has chosen, and the same as the query of an address."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, get_args
from urllib.parse import urlencode

from hpner.decoding.costs import Costs
from hpner.evaluation.measures.counts import LENGTH_LABELS
from hpner.evaluation.measures.search import ANY_ERROR, KIND_FILTERS, Query
from hpner.models.settings import Settings
from hpner.system.errors import check_range, shorten
from hpner.training.options import Paper

PRECISION_RANGE = (50.0, 100.0)
BETA_RANGE = (0.1, 10.0)
ALL = ""  # the type that stands for all types
USUAL_PRECISION = 95.0
RETURN = "return"  # the parameter that marks an address to which the browser has returned
UNREADABLE = (ArithmeticError, LookupError, TypeError, ValueError)


@dataclass(frozen=True)
class Pin:
    """A model with the settings that the user kept for it on Trade-off."""

    number: int
    model: str
    settings: Settings

    @property
    def name(self) -> str:
        return f"pin {self.number}: {self.model}"


@dataclass(frozen=True)
class Selection:
    """All that one tab's user has chosen. None is a choice not yet made, which is filled in.

    The costs belong to `target`, and stay with it while another type is in view. `awaited` names
    the fine-tunes that will join `models`. `hidden` names the models and pins left out of Compare
    and Sentences, `matched` holds them at `precision`, and `only` is the one whose errors
    Sentences looks for. `was_hidden` and `was_matched` are what Compare gets back, after a button
    there has narrowed Sentences. `exported` and `promised` are the model and the types of Export.
    `controls` holds the values of the pages' own controls, as the address gives them.
    """

    corpus: str | None = None
    split: str | None = None
    type: str | None = None
    models: tuple[str, ...] | None = None
    thresholds: Mapping[str, float] = field(default_factory=dict)
    target: str | None = None
    cost: float = 1.0
    other_cost: float = 1.0
    missed_cost: float = 0.0
    o_bias: float = 0.0
    precision: float = USUAL_PRECISION
    is_precision_chosen: bool = False
    pins: tuple[Pin, ...] = ()
    hidden: tuple[str, ...] = ()
    matched: bool = False
    was_hidden: tuple[str, ...] | None = None
    was_matched: bool | None = None
    kind: str = ANY_ERROR
    length: str | None = None
    gold_type: str | None = None
    only: str | None = None
    words: str = ""
    disagree: bool = False
    page: int = 1
    beta: float = 0.5
    awaited: tuple[str, ...] = ()
    o_bias_curves: bool = False
    rule: bool = False
    paper: Paper = "high-precision"
    results: str | None = None
    audit: str | None = None
    exported: str | None = None
    promised: tuple[str, ...] | None = None
    controls: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        costs = Costs(ALL, self.cost, self.other_cost, self.missed_cost)
        Settings(self.thresholds, costs, self.o_bias)  # both check their ranges
        check_range("β", self.beta, BETA_RANGE)
        check_range("the precision", self.precision, PRECISION_RANGE)
        is_known = self.kind in KIND_FILTERS and self.length in (None, *LENGTH_LABELS)
        pins_differ = len({pin.number for pin in self.pins}) == len(self.pins)
        if not (self.page >= 1 and is_known and self.paper in get_args(Paper) and pins_differ):
            raise ValueError("not a possible selection")
        if self.precision != USUAL_PRECISION:
            object.__setattr__(self, "is_precision_chosen", True)

    @property
    def type_in_view(self) -> str | None:
        """The type as measures and figures take it, for which None is all types."""
        return self.type or None

    @property
    def all_models(self) -> list[str]:
        """The names of the selected models and of the pins' models, each once."""
        return list(dict.fromkeys([*(self.models or ()), *(pin.model for pin in self.pins)]))

    @property
    def wanted(self) -> float:
        """The precision wanted, as a share of 1."""
        return self.precision / 100

    @property
    def costs(self) -> Costs | None:
        """The costs in force, or None if they are neutral."""
        costs = Costs(self.target or self.type or ALL, self.cost, self.other_cost, self.missed_cost)
        return None if costs.are_neutral or not costs.target else costs

    @property
    def settings(self) -> Settings:
        return Settings(self.thresholds, self.costs, self.o_bias)

    def with_costs(self, costs: Costs | None) -> "Selection":
        cost, other, missed = (costs or Costs(ALL)).values
        target = costs.target if costs and not costs.are_neutral else None
        return replace(self, target=target, cost=cost, other_cost=other, missed_cost=missed)

    def without_export(self) -> "Selection":
        """Forget Export's choices, so that it opens on the best model and the type in view."""
        return replace(self, exported=None, promised=None)

    @property
    def query(self) -> Query:
        type_, words = self.type_in_view, self.words.strip()
        return Query(type_, self.kind, self.length, self.gold_type, words, self.disagree)


@dataclass(frozen=True)
class _Parameter:
    """How one field of a selection is read from its values in an address, and written to them."""

    field: str
    read: Callable[[Sequence[str]], Any]
    write: Callable[[Any], list[str]]


def _single(name: str, read: Callable[[str], Any] = str) -> _Parameter:
    def write(value: object) -> list[str]:
        return [f"{value:.15g}" if isinstance(value, float | bool) else str(value)]

    return _Parameter(name, lambda values: read(values[-1]), write)


def read_names(values: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))


def _names(name: str) -> _Parameter:
    return _Parameter(name, read_names, lambda names: list(names) or [""])


def read_by_type(values: Sequence[str]) -> dict[str, float]:
    pairs = (value.rsplit(":", 1) for value in values)
    return {type_: float(number) for type_, number in pairs}


def write_by_type(numbers: Mapping[str, float]) -> list[str]:
    return [f"{type_}:{number:.15g}" for type_, number in numbers.items()]


def _write_pin(pin: Pin) -> str:
    costs = pin.settings.costs
    listed = costs and [costs.target, *costs.values]
    parts = [pin.number, pin.model, dict(pin.settings.thresholds), listed, pin.settings.o_bias]
    return json.dumps(parts, separators=(",", ":"), ensure_ascii=False)


def _read_pin(text: str) -> Pin:
    number, model, thresholds, costs, o_bias = json.loads(text)
    costs = Costs(str(costs[0]), *map(float, costs[1:])) if costs else None
    return Pin(int(number), str(model), Settings({**thresholds}, costs, float(o_bias)))


def read_flag(text: str) -> bool:
    return {"0": False, "1": True}[text]


_PARAMETERS = {
    **{name: _single(name) for name in ("corpus", "split", "type", "audit")},
    "model": _names("models"),
    "threshold": _Parameter("thresholds", read_by_type, write_by_type),
    "target": _single("target"),
    **{name: _single(name, float) for name in ("cost", "other_cost", "missed_cost", "o_bias")},
    **{name: _single(name, float) for name in ("precision", "beta")},
    "await": _names("awaited"),
    "pin": _Parameter("pins", lambda v: tuple(map(_read_pin, v)), lambda v: [*map(_write_pin, v)]),
    "export": _single("exported"),
    "promise": _names("promised"),
    "hide": _names("hidden"),
    "was_hidden": _names("was_hidden"),
    "was_matched": _single("was_matched", read_flag),
    **{name: _single(name, read_flag) for name in ("matched", "disagree", "o_bias_curves", "rule")},
    **{name: _single(name) for name in ("kind", "length", "gold_type", "only", "words")},
    **{name: _single(name) for name in ("paper", "results")},
    "sheet": _single("page", int),  # streamlit keeps "page" for itself
}


def uses_parameter(name: str) -> bool:
    """Say whether a name is taken, by a field or by streamlit, so that no control may have it."""
    fields = [parameter.field for parameter in _PARAMETERS.values()]
    return name in (*_PARAMETERS, *fields, RETURN, "embed", "embed_options")


def impossible(name: str, values: Sequence[str]) -> str:
    given = shorten(", ".join(values))
    return f"The address gives {name} as {given}, which is not a possible value."


def to_query(selection: Selection) -> str:
    default = Selection()
    values = {}
    for name, parameter in _PARAMETERS.items():
        value = getattr(selection, parameter.field)
        is_chosen = name == "precision" and selection.is_precision_chosen
        if is_chosen or value != getattr(default, parameter.field):
            values[name] = parameter.write(value)
    return urlencode({**values, **selection.controls}, doseq=True, safe=":,/")


def from_query(query: Mapping[str, Sequence[str]]) -> tuple[Selection, list[str]]:
    """Read a selection, with a message for each part of the address that could not be used."""
    controls = {name: tuple(query[name]) for name in query if not uses_parameter(name)}
    selection = Selection(controls=controls)
    faults = []
    for name in [name for name in query if name in _PARAMETERS]:
        parameter = _PARAMETERS[name]
        try:
            selection = replace(selection, **{parameter.field: parameter.read(query[name])})
        except UNREADABLE:
            faults.append(impossible(name, query[name]))
            continue
        if name == "precision":
            selection = replace(selection, is_precision_chosen=True)
    return selection, faults
