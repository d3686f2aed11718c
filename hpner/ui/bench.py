"""A selection made good against the corpora and models that are really there."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from hpner.analysis.calibration import Calibration, calibration
from hpner.errors import InputError, shorten
from hpner.figures.palette import Palette
from hpner.models.config import SHIPPED_MODELS
from hpner.store import catalog
from hpner.ui.selection import ALL, Pin, Selection
from hpner.workflows import workspace
from hpner.workflows.points import Outcome, evaluate, side_by_side
from hpner.workflows.sources import Model
from hpner.workflows.splits import Split, splits

MOST_MODELS, MOST_PINS = 6, 8
_USUAL_TYPE, _MODELS_AT_FIRST = "ORG", 4


@dataclass(frozen=True, eq=False)
class Bench:
    """One corpus and the models. It outlives a drag, which changes only the settings."""

    splits: dict[str, Split]
    models: dict[str, Model]
    pins: tuple[Pin, ...] = ()
    shown: tuple[str, ...] = ()

    @cached_property
    def gold_types(self) -> tuple[str, ...]:
        return tuple(sorted({type_ for split in self.splits.values() for type_ in split.types}))

    @cached_property
    def palette(self) -> Palette:
        """A shipped model or a pin keeps its colour whatever else comes and goes."""
        names = dict.fromkeys([*SHIPPED_MODELS, *self.shown])
        palette = Palette.of(self.gold_types, list(names))
        return replace(
            palette, places=palette.places | {pin.name: -pin.number for pin in self.pins}
        )

    @cached_property
    def unfit(self) -> dict[str, str | None]:
        return {name: model.why_unfit(self.splits.values()) for name, model in self.models.items()}

    @property
    def usable(self) -> list[str]:
        return [name for name in self.models if not self.unfit[name]]

    def covering(self, names: Iterable[str], split: str | None) -> list[str]:
        """Predictions may be for only some of the splits."""
        return [name for name in names if self.models[name].covers(self.splits[str(split)])]

    def types(self, selection: Selection) -> tuple[str, ...]:
        """The corpus's types, then those that only the selected models know."""
        names = [*(selection.models or ()), *(pin.model for pin in self.pins)]
        predicted = sorted({type_ for name in names for type_ in self.models[name].types})
        return tuple(dict.fromkeys([*self.gold_types, *predicted]))

    def types_in_view(self, selection: Selection) -> tuple[str, ...]:
        """Those that one threshold acts on: the chosen type, or all."""
        return (selection.type,) if selection.type else self.types(selection)

    def live(self, selection: Selection, focus: str | None = None) -> list[Outcome]:
        """The selected models at the sliders' settings."""
        split, settings = self.splits[str(selection.split)], selection.settings
        names = self.covering(selection.models or (), selection.split)
        return side_by_side({name: self.models[name] for name in names}, split, settings, focus)

    def neutral(self, selection: Selection, focus: str | None) -> list[Outcome]:
        return self.live(replace(selection.with_costs(None), thresholds={}, o_bias=0), focus)

    def pinned(self, split: str) -> list[Outcome]:
        at = self.splits[split]
        pins = (pin for pin in self.pins if self.models[pin.model].covers(at))
        return [evaluate(pin.name, self.models[pin.model], at, pin.settings) for pin in pins]

    def calibrations(self, outcomes: Iterable[Outcome]) -> dict[str, Calibration]:
        """Fitted on dev, at each outcome's costs and bias, for those that have scores there."""
        dev = self.splits.get("dev")
        on_dev = (outcome.on(dev) for outcome in outcomes if dev and outcome.model.covers(dev))
        return {o.name: fit for o in on_dev if (fit := calibration(o.decoded.findings))}

    def compared(self, selection: Selection) -> list[Outcome]:
        outcomes = [*self.live(selection), *self.pinned(str(selection.split))]
        shown = [outcome for outcome in outcomes if outcome.name not in selection.hidden]
        return [o.matched(selection.precision / 100) for o in shown] if selection.matched else shown


def choose_corpus(
    selection: Selection, corpora: dict[str, Path], models: dict[str, Model]
) -> tuple[Selection, list[str]]:
    """By default, the corpus on which the first model that has one here was trained."""
    if selection.corpus in corpora:
        return selection, []
    trained_on = (model.corpus for model in models.values())
    corpus = next((name for name in trained_on if name in corpora), catalog.SAMPLE)
    faults = [] if selection.corpus is None else [_unknown("corpus", selection.corpus, corpus)]
    return replace(selection, corpus=corpus), faults


def on_corpus(selection: Selection, corpus: str) -> Selection:
    """The type and the models stay if they suit the new corpus, and are chosen afresh if not."""
    selection, (models, _) = (
        replace(selection, corpus=corpus, split=None, page=1),
        workspace.models(),
    )
    try:
        types = (bench := Bench(splits(catalog.corpora()[corpus]), models)).gold_types
    except (InputError, KeyError):  # the page will say why
        return selection
    names = tuple(name for name in selection.models or () if name in bench.usable)
    known = {type_ for name in names for type_ in models[name].types}
    kept = selection.with_costs(selection.costs if selection.target in types else None)
    return replace(
        kept,
        pins=tuple(pin for pin in selection.pins if pin.model in bench.usable),
        models=names if known.intersection(types) else None,
        type=selection.type if selection.type in (ALL, *types) else None,
        thresholds={
            type_: value for type_, value in selection.thresholds.items() if type_ in types
        },
    )


def settle(
    selection: Selection, splits: dict[str, Split], models: dict[str, Model]
) -> tuple[Bench, Selection, list[str]]:
    """Fills in what is not chosen, and replaces, with a message, what does not exist."""
    asked = [*(selection.models or ()), *(pin.model for pin in selection.pins)]
    faults = [_unknown("model", name) for name in dict.fromkeys(asked) if name not in models]
    bench = Bench(splits, models)
    faults += [
        f"{name} {bench.unfit[name]}." for name in dict.fromkeys(asked) if bench.unfit.get(name)
    ]
    usable = bench.usable
    pins = tuple(pin for pin in selection.pins if pin.model in usable)
    names = tuple(name for name in selection.models or () if name in usable)
    if len(names) > MOST_MODELS or len(pins) > MOST_PINS:
        faults.append(f"Only the first {MOST_MODELS} models and {MOST_PINS} pins can be shown.")
    bench = Bench(splits, models, pins[:MOST_PINS])
    if selection.models is None or (selection.models and not names):
        names = _first_models(bench, str(selection.corpus))
    selection = replace(selection, models=names[:MOST_MODELS], pins=bench.pins)

    if selection.split not in splits:
        split = max(splits, key=lambda split: len(bench.covering(names, split)))
        faults += [_unknown("split", selection.split, split)] if selection.split else []
        selection = replace(selection, split=split)
    types = bench.types(selection)
    if selection.type not in (ALL, *types):
        type_ = _first_type(bench, names)
        faults += [_unknown("type", selection.type, type_)] if selection.type else []
        selection = replace(selection, type=type_)
    known = {*types, *(type_ for model in models.values() for type_ in model.types)}
    faults += [_unknown("type", type_) for type_ in selection.thresholds if type_ not in known]
    thresholds = {type_: value for type_, value in selection.thresholds.items() if type_ in known}

    contenders = [*names, *(pin.name for pin in bench.pins)]
    covered = [
        *bench.covering(names, selection.split),
        *(pin.name for pin in bench.pins if bench.covering([pin.model], selection.split)),
    ]
    hidden = tuple(name for name in selection.hidden if name in contenders)
    only = selection.only if selection.only in covered and selection.only not in hidden else None
    gold_type = selection.gold_type if selection.gold_type in bench.gold_types else None
    settled = replace(
        selection, thresholds=thresholds, hidden=hidden, only=only, gold_type=gold_type
    )
    costs = settled.costs
    if costs and costs.target not in known:
        faults.append(_unknown("type", costs.target))
        costs = None
    return replace(bench, shown=names), settled.with_costs(costs), faults


def _first_models(bench: Bench, corpus: str) -> tuple[str, ...]:
    """This corpus's own come first. Never one that knows none of its types, or takes minutes."""
    usable = (bench.models[name] for name in bench.usable)
    models = [m for m in usable if m.corpus == corpus or not m.is_slow]
    fitting = [m for m in models if set(m.types) & set(bench.gold_types)]
    ranked = sorted(fitting or models, key=lambda m: m.corpus != corpus)
    return tuple(model.name for model in ranked[:_MODELS_AT_FIRST])


def _first_type(bench: Bench, names: tuple[str, ...]) -> str:
    tagged = [t for t in bench.gold_types if any(t in bench.models[n].types for n in names)]
    counts = Counter(type_ for split in bench.splits.values() for type_ in split.gold.type.tolist())
    commonest = max(tagged or bench.gold_types, key=counts.__getitem__, default=ALL)
    return _USUAL_TYPE if _USUAL_TYPE in tagged else commonest


def _unknown(what: str, name: str, instead: str | None = None) -> str:
    showing = f"; showing {shorten(instead)} instead" if instead else ""
    return f"There is no {what} {shorten(name)} here{showing}."
