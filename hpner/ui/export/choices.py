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
    "be judged on dev, the one that Compare names."
)


def model(view: CorpusView, split: Split) -> str | None:
    """Ask for a model or a pin that covers a split, and give its name."""
    models = dict.fromkeys([*(state.current().models or ()), *view.usable])
    pins = [pin.name for pin in view.pins if view.covering([pin.model], split.name)]
    names = [*view.covering(models, split.name), *pins]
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


def _best_first(view: CorpusView, split: Split) -> list[Outcome]:
    """Rank the chosen models on dev. If it cannot judge them all, rank them as Compare does."""
    selection = state.current()
    rivals = view.covering(selection.models or (), split.name)
    has_dev = "dev" in view.splits and view.covering(rivals, "dev") == rivals
    if len(rivals) < 2 and (has_dev or not view.pins):
        return []
    with widgets.waiting("Finding the best model"):
        outcomes = view.live(replace(selection, split="dev")) if has_dev else view.as_set(selection)
    return most_recall_first(outcomes, selection.type_in_view, selection.wanted)
