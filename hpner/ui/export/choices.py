"""Choosing the model to export, and the types to promise."""

from dataclasses import replace

import streamlit as st

from hpner.evaluation.comparison import most_recall_first
from hpner.evaluation.outcome import Outcome
from hpner.evaluation.splits import Split
from hpner.models.tagger import Tagger
from hpner.ui import state, widgets
from hpner.ui.corpus_view import CorpusView

_ABOUT_MODEL = (
    "At first, the one of your chosen models that keeps the most recall on dev. If they cannot all "
    "be judged on dev, the one that Compare names, and the promise then allows for that choice."
)


def model(view: CorpusView, split: Split) -> str | None:
    """Ask for a model or a pin that covers a split, and give its name."""
    models = dict.fromkeys([*(state.current().models or ()), *view.usable])
    names = [*view.covering(models, split.name), *_pins(view, split)]
    # The first choice is kept too, or another precision could change it.
    if state.current().exported not in names:
        best = [outcome.name for outcome in _best_first(view, split) if outcome.name in names]
        state.change(exported=next(iter([*best, *names]), None))
    st.selectbox("Model or pin", names, help=_ABOUT_MODEL, **state.bound("exported"))
    return state.current().exported


def types(tagger: Tagger, view: CorpusView) -> list[str]:
    """Ask for the types to promise. At first that is the type in view, or else all of them."""
    selection = state.current()
    shown = [type_ for type_ in selection.promised or () if type_ in tagger.types]
    if not shown and selection.promised != ():
        shared = [type_ for type_ in tagger.types if type_ in view.gold_types]
        shown = [selection.type] if selection.type in tagger.types else shared
    bound = state.bound("promised", lambda chosen: state.change(promised=tuple(chosen)), shown)
    return st.multiselect("Types to promise", tagger.types, **bound)


def chosen_among(view: CorpusView, split: Split) -> int:
    """Count the models and pins in view that only the tuning text can rank, or else give 1."""
    if _can_dev_judge(view, split):
        return 1
    return len({*_rivals(view, split), *_pins(view, split), state.current().exported})


def _best_first(view: CorpusView, split: Split) -> list[Outcome]:
    """Rank the chosen models on dev. If it cannot judge them all, rank them as Compare does."""
    selection = state.current()
    has_dev = _can_dev_judge(view, split)
    if len(_rivals(view, split)) < 2 and (has_dev or not view.pins):
        return []
    with widgets.waiting("Finding the best model"):
        outcomes = view.live(replace(selection, split="dev")) if has_dev else view.as_set(selection)
    return most_recall_first(outcomes, selection.type_in_view, selection.wanted)


def _rivals(view: CorpusView, split: Split) -> list[str]:
    return view.covering(state.current().models or (), split.name)


def _pins(view: CorpusView, split: Split) -> list[str]:
    return [pin.name for pin in view.pins if view.covering([pin.model], split.name)]


def _can_dev_judge(view: CorpusView, split: Split) -> bool:
    rivals = _rivals(view, split)
    return "dev" in view.splits and view.covering(rivals, "dev") == rivals
