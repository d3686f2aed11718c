"""One corpus with the models, which is what the pages work on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from hpner.analysis.calibration import Calibration, calibration
from hpner.analysis.seen import RECURRING_SHARE
from hpner.figures.palette import Palette
from hpner.models.config import SHIPPED_MODELS
from hpner.ui.selection import Pin, Selection
from hpner.workflows.evaluation.forecast import promised_recall
from hpner.workflows.evaluation.points import Outcome, evaluate, side_by_side
from hpner.workflows.evaluation.splits import Split
from hpner.workflows.models.sources import Model, Pooled, Trained, learnt_share

MOST_MODELS, MOST_PINS = 6, 8


@dataclass(frozen=True, eq=False)
class Bench:
    """It outlives a drag, which changes only the settings."""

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
        shipped = (self.models[name] for name in SHIPPED_MODELS if name in self.models)
        fitting = (model.name for model in shipped if {*model.types} & {*self.gold_types})
        names = dict.fromkeys([*fitting, *self.shown])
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

    def trained_here(self, names: Iterable[str]) -> list[str]:
        corpus = next(iter(self.splits.values())).corpus.name
        models = (self.models[name] for name in names)
        return [m.name for m in models if isinstance(m, Trained | Pooled) and m.corpus == corpus]

    def flattered(self, names: Iterable[str], split: str | None) -> dict[str, float]:
        """The models that were trained on more of this split than recurs in any corpus."""
        shares = {name: learnt_share(self.models[name], self.splits[str(split)]) for name in names}
        return {name: share for name, share in shares.items() if share > RECURRING_SHARE}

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

    def promised_recalls(self, selection: Selection) -> dict[str, float]:
        """Estimate what each model's promise would keep. It takes a dev and a test split."""
        if not {"dev", "test"} <= self.splits.keys():
            return {}
        type_, wanted = selection.type or None, selection.precision / 100
        on_dev = self.live(replace(selection, split="dev"), focus=type_)
        return {o.name: promised_recall(o, self.splits["test"], type_, wanted) for o in on_dev}

    def pinned(self, split: str) -> list[Outcome]:
        at = self.splits[split]
        pins = (pin for pin in self.pins if self.models[pin.model].covers(at))
        return [evaluate(pin.name, self.models[pin.model], at, pin.settings) for pin in pins]

    def calibrations(self, outcomes: Iterable[Outcome]) -> dict[str, Calibration]:
        """Fitted on dev, at each outcome's costs and bias, for those that have scores there."""
        dev = self.splits.get("dev")
        on_dev = (outcome.on(dev) for outcome in outcomes if dev and outcome.model.covers(dev))
        return {o.name: fit for o in on_dev if (fit := calibration(o.decoded.findings))}

    def as_set(self, selection: Selection) -> list[Outcome]:
        outcomes = [*self.live(selection), *self.pinned(str(selection.split))]
        return [outcome for outcome in outcomes if outcome.name not in selection.hidden]

    def compared(self, selection: Selection) -> list[Outcome]:
        shown = self.as_set(selection)
        return [o.matched(selection.precision / 100) for o in shown] if selection.matched else shown
