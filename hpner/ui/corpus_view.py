"""One corpus with the models, which is what the pages work on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from hpner.corpus.splits import Corpus
from hpner.evaluation.evaluator import Evaluator
from hpner.evaluation.measures.calibration import Calibration, calibration
from hpner.evaluation.measures.counts import Counts
from hpner.evaluation.outcome import Outcome
from hpner.evaluation.splits import Split, why_unfit
from hpner.figures.palette import Palette
from hpner.models.tagger import Tagger
from hpner.networks.config import SHIPPED_MODELS
from hpner.text.seen import RECURRING_SHARE
from hpner.ui.selection import Pin, Selection

MOST_MODELS, MOST_PINS = 6, 8
EVALUATOR = Evaluator()  # all tabs share its caches


@dataclass(frozen=True, eq=False)
class CorpusView:
    """It outlives a drag, which changes only the settings."""

    splits: dict[str, Split]
    taggers: dict[str, Tagger]
    pins: tuple[Pin, ...] = ()
    shown: tuple[str, ...] = ()

    @cached_property
    def gold_types(self) -> tuple[str, ...]:
        return tuple(sorted({type_ for split in self.splits.values() for type_ in split.types}))

    @cached_property
    def palette(self) -> Palette:
        """A shipped model or a pin keeps its colour whatever else comes and goes."""
        shipped = (self.taggers[name] for name in SHIPPED_MODELS if name in self.taggers)
        fitting = (model.name for model in shipped if {*model.types} & {*self.gold_types})
        names = dict.fromkeys([*fitting, *self.shown])
        palette = Palette.of(self.gold_types, list(names))
        return replace(
            palette, places=palette.places | {pin.name: -pin.number for pin in self.pins}
        )

    @cached_property
    def unfit(self) -> dict[str, str | None]:
        return {name: why_unfit(t, self.splits.values()) for name, t in self.taggers.items()}

    @property
    def usable(self) -> list[str]:
        return [name for name in self.taggers if not self.unfit[name]]

    def covering(self, names: Iterable[str], split: str | None) -> list[str]:
        """Predictions may be for only some of the splits."""
        return [
            name for name in names if self.taggers[name].model.covers(self.splits[str(split)].text)
        ]

    def trained_here(self, names: Iterable[str]) -> list[str]:
        corpus = next(iter(self.splits.values())).corpus.name
        models = {name: self.taggers[name].model for name in names}
        return [n for n, m in models.items() if m.is_trained_on_corpus and m.corpus == corpus]

    def flattered(self, names: Iterable[str], split: str | None) -> dict[str, float]:
        """The models that were trained on more of this split than recurs in any corpus."""
        shares = {
            name: EVALUATOR.learnt_share(self.taggers[name], self.splits[str(split)])
            for name in names
        }
        return {name: share for name, share in shares.items() if share > RECURRING_SHARE}

    def types(self, selection: Selection) -> tuple[str, ...]:
        """The corpus's types, then those that only the selected models know."""
        names = [*(selection.models or ()), *(pin.model for pin in self.pins)]
        predicted = sorted({type_ for name in names for type_ in self.taggers[name].types})
        return tuple(dict.fromkeys([*self.gold_types, *predicted]))

    def types_in_view(self, selection: Selection) -> tuple[str, ...]:
        """Those that one threshold acts on: the chosen type, or all."""
        return (selection.type,) if selection.type else self.types(selection)

    def live(self, selection: Selection, focus: str | None = None) -> list[Outcome]:
        """The selected models at the sliders' settings."""
        split, settings = self.splits[str(selection.split)], selection.settings
        names = self.covering(selection.models or (), selection.split)
        return EVALUATOR.side_by_side(
            {name: self.taggers[name] for name in names}, split, settings, focus
        )

    def neutral(self, selection: Selection, focus: str | None) -> list[Outcome]:
        return self.live(replace(selection.with_costs(None), thresholds={}, o_bias=0), focus)

    def promised_recalls(self, selection: Selection) -> dict[str, float]:
        """Estimate what each model's promise would keep. It takes a dev and a test split."""
        if not {"dev", "test"} <= self.splits.keys():
            return {}
        type_, wanted = selection.type or None, selection.precision / 100
        on_dev = self.live(replace(selection, split="dev"), focus=type_)
        return {
            o.name: EVALUATOR.promised_recall(o, self.splits["test"], type_, wanted) for o in on_dev
        }

    def pinned(self, split: str) -> list[Outcome]:
        at = self.splits[split]
        pins = (pin for pin in self.pins if self.taggers[pin.model].model.covers(at.text))
        return [
            EVALUATOR.evaluate(pin.name, self.taggers[pin.model], at, pin.settings) for pin in pins
        ]

    def calibrations(self, outcomes: Iterable[Outcome]) -> dict[str, Calibration]:
        """Fitted on dev, at each outcome's costs and bias, for those that have scores there."""
        dev = self.splits.get("dev")
        on_dev = (
            EVALUATOR.evaluate_on(dev, outcome)
            for outcome in outcomes
            if dev and outcome.tagger.model.covers(dev.text)
        )
        return {o.name: fit for o in on_dev if (fit := calibration(o.decoded.findings))}

    def by_o_bias(
        self, outcomes: Iterable[Outcome], type_: str | None
    ) -> dict[str, dict[float, Counts]]:
        """Count at each O bias, for the outcomes whose models take one."""
        takers = (outcome for outcome in outcomes if outcome.tagger.abilities.can_tag)
        return {outcome.name: EVALUATOR.counts_by_o_bias(outcome, type_) for outcome in takers}

    def as_set(self, selection: Selection) -> list[Outcome]:
        outcomes = [*self.live(selection), *self.pinned(str(selection.split))]
        return [outcome for outcome in outcomes if outcome.name not in selection.hidden]

    def compared(self, selection: Selection) -> list[Outcome]:
        shown = self.as_set(selection)
        return [o.matched(selection.precision / 100) for o in shown] if selection.matched else shown


def splits_at(path: Path) -> dict[str, Split]:
    return EVALUATOR.splits(Corpus.open(path))
