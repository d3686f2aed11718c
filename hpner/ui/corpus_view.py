"""One corpus with the models, which is what the pages work on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from threading import Thread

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
SENTENCES_WORTH_PUTTING_OFF = 1_000
EVALUATOR = Evaluator()  # all tabs share its caches


@dataclass(frozen=True, eq=False)
class CorpusView:
    """A corpus's splits and the taggers at hand. It outlives a drag, which moves only settings."""

    splits: dict[str, Split]
    taggers: dict[str, Tagger]
    pins: tuple[Pin, ...] = ()
    shown: tuple[str, ...] = ()
    put_off: tuple[str, ...] = ()  # models that are left out until they have read the split

    @classmethod
    def open(cls, path: Path, taggers: dict[str, Tagger]) -> "CorpusView":
        return cls(EVALUATOR.splits(Corpus.open(path)), taggers)

    @property
    def corpus(self) -> Corpus:
        return next(iter(self.splits.values())).corpus

    @cached_property
    def original(self) -> "CorpusView":
        """The same view with the labels of the corpus's files, and no corrections."""
        return replace(self, splits={name: split.original for name, split in self.splits.items()})

    @cached_property
    def gold_types(self) -> tuple[str, ...]:
        return tuple(sorted({type_ for split in self.splits.values() for type_ in split.types}))

    @cached_property
    def palette(self) -> Palette:
        """The colours. A shipped model or a pin keeps its own, whatever else comes and goes."""
        shipped = [name for name in SHIPPED_MODELS if name in self.taggers]
        fitting = [name for name in shipped if self.tags_any(name, self.gold_types)]
        palette = Palette.of(self.gold_types, list(dict.fromkeys([*fitting, *self.shown])))
        pin_places = {pin.name: -pin.number for pin in self.pins}
        return replace(palette, places=palette.places | pin_places)

    @cached_property
    def unfit(self) -> dict[str, str | None]:
        """Why each tagger cannot run on this corpus, or None if it can."""
        return {name: why_unfit(t, self.splits.values()) for name, t in self.taggers.items()}

    @property
    def usable(self) -> list[str]:
        return [name for name in self.taggers if not self.unfit[name]]

    def tags_any(self, name: str, types: Iterable[str]) -> bool:
        return not set(types).isdisjoint(self.taggers[name].types)

    def covering(self, names: Iterable[str], split_name: str | None) -> list[str]:
        """Keep the taggers that have mentions for a split. Predictions may lack some splits."""
        text = self.splits[str(split_name)].text
        return [name for name in names if self.taggers[name].model.covers(text)]

    def has_trained_any(self, names: Iterable[str]) -> bool:
        """Say whether any of these taggers was trained on this corpus."""
        models = (self.taggers[name].model for name in names)
        return any(m.is_trained_on_corpus and m.corpus == self.corpus.name for m in models)

    def flattered(self, names: Iterable[str], split_name: str | None) -> dict[str, float]:
        """Give the share of a split that each has learnt, if more than recurs in any corpus."""
        split = self.splits[str(split_name)]
        shares = {name: EVALUATOR.learnt_share(self.taggers[name], split) for name in names}
        return {name: share for name, share in shares.items() if share > RECURRING_SHARE}

    def types(self, selection: Selection) -> tuple[str, ...]:
        """List the corpus's types, and then those that only the selected models know."""
        predicted = sorted({t for name in selection.all_models for t in self.taggers[name].types})
        return tuple(dict.fromkeys([*self.gold_types, *predicted]))

    def types_in_view(self, selection: Selection) -> tuple[str, ...]:
        """List the types that one threshold acts on: the chosen type, or all."""
        return (selection.type,) if selection.type else self.types(selection)

    def for_a_first_chart(self, selection: Selection) -> "CorpusView":
        """Put off the models that would keep the others' chart waiting for some seconds."""
        split = self.splits[str(selection.split)]
        names = self.covering(selection.models or (), selection.split)
        heavy = [name for name in names if self.taggers[name].abilities.is_small_transformer]
        if len(split.sentences) < SENTENCES_WORTH_PUTTING_OFF or heavy == names:
            return self
        unread = (name for name in heavy if not EVALUATOR.has_decoded(self.taggers[name], split))
        return replace(self, put_off=tuple(unread))

    def live(self, selection: Selection, focus: str | None = None) -> list[Outcome]:
        """Evaluate the selected models at the sliders' settings."""
        split = self.splits[str(selection.split)]
        names = self.covering(selection.models or (), selection.split)
        taggers = {name: self.taggers[name] for name in names if name not in self.put_off}
        return EVALUATOR.side_by_side(taggers, split, selection.settings, focus)

    def neutral(self, selection: Selection) -> list[Outcome]:
        """Evaluate the selected models with no threshold, costs or bias."""
        unset = replace(selection.with_costs(None), thresholds={}, o_bias=0)
        return self.live(unset, selection.type)

    def warm_up(self, selection: Selection) -> Thread:
        """Get the selected models ready for a drag, in the background."""
        taggers = [self.taggers[n] for n in self.covering(selection.models or (), selection.split)]
        split = self.splits[str(selection.split)]
        return EVALUATOR.warm_up(taggers, split, selection.settings, selection.type_in_view)

    def promised_recalls(self, selection: Selection) -> dict[str, float]:
        """Estimate what each model's promise would keep. It takes a dev and a test split."""
        if not {"dev", "test"} <= self.splits.keys():
            return {}
        type_, test = selection.type_in_view, self.original.splits["test"]
        on_dev = self.original.live(replace(selection, split="dev"), focus=type_)
        return {o.name: EVALUATOR.promised_recall(o, test, type_, selection.wanted) for o in on_dev}

    def pinned(self, split_name: str | None) -> list[Outcome]:
        split = self.splits[str(split_name)]
        pins = (pin for pin in self.pins if self.covering([pin.model], split_name))
        return [EVALUATOR.evaluate(p.name, self.taggers[p.model], split, p.settings) for p in pins]

    def on_split(self, split_name: str, outcomes: Iterable[Outcome]) -> dict[str, Outcome]:
        """Run some outcomes' taggers on another split, if it is here and they cover it."""
        split = self.splits.get(split_name)
        if not split:
            return {}
        covering = (outcome for outcome in outcomes if outcome.tagger.model.covers(split.text))
        return {outcome.name: EVALUATOR.evaluate_on(split, outcome) for outcome in covering}

    def calibrations(self, outcomes: Iterable[Outcome]) -> dict[str, Calibration]:
        """Fit each outcome's calibration on dev, at its costs and bias, if it has scores there."""
        on_dev = self.on_split("dev", outcomes)
        fits = {name: calibration(outcome.decoded.findings) for name, outcome in on_dev.items()}
        return {name: fit for name, fit in fits.items() if fit}

    def by_o_bias(
        self, outcomes: Iterable[Outcome], type_: str | None
    ) -> dict[str, dict[float, Counts]]:
        """Count at each O bias, for the outcomes whose models take one."""
        takers = (outcome for outcome in outcomes if outcome.tagger.abilities.takes_o_bias)
        return {outcome.name: EVALUATOR.counts_by_o_bias(outcome, type_) for outcome in takers}

    def as_set(self, selection: Selection) -> list[Outcome]:
        """Evaluate the models and pins that are not hidden, each at its own settings."""
        outcomes = [*self.live(selection), *self.pinned(selection.split)]
        return [outcome for outcome in outcomes if outcome.name not in selection.hidden]
