"""Choosing a model and a precision, and tuning the one to the other."""

from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st

from hpner.evaluation.comparison import most_recall_first
from hpner.evaluation.promises import tuning
from hpner.evaluation.promises.thresholds import DEFAULT_CONFIDENCE
from hpner.evaluation.splits import Split
from hpner.figures.palette import Palette
from hpner.models import catalog
from hpner.models.point import Point, Subject
from hpner.models.tagger import Tagger
from hpner.ui import header, notes, resolving, state, widgets
from hpner.ui.corpus_view import EVALUATOR, CorpusView
from hpner.ui.selection import PRECISION_RANGE

_HIGHEST_PERCENT = 100 * tuning.PRECISION_RANGE[1]
_ABOUT_MODEL = "At first, the one of Trade-off's models that keeps the most recall on dev."
_ABOUT_CONFIDENCE = "How sure it must be that the precision holds on new text. Higher costs recall."
_ABOUT_NEW_NAMES = "They are harder. Choose this if your text is mostly about other names."


class Tuned(NamedTuple):
    """A tagger, and the operating point that the page has just tuned for it."""

    tagger: Tagger
    point: Point
    palette: Palette


def choose_and_tune() -> Tuned | None:
    """Show the choices, and tune on the test split, since dev chose the model and its costs."""
    row = st.columns([2, 2.6, 2.6, 1.6, 1.6])
    corpus, path = header.choose_corpus(row[0], "export")
    with widgets.waiting("Reading the corpus"):
        view, selection, faults = resolving.resolve(
            state.current(), path, catalog.at_hand().taggers
        )
    state.keep(selection)
    for fault in faults:
        widgets.warning(fault)
    split = next((split for split in view.splits.values() if split.name != "dev"), None)
    if not split:
        header.offer_to_split(corpus, "A promise needs a test split, and this corpus has none.")
        return None
    if selection.models is None and not view.pins:
        notes.no_model()
        return None
    pins = {pin.name: pin for pin in view.pins}
    with row[1]:
        name = _choose_model(_best_first(view, split))
    if not name:
        return None
    tagger = view.taggers[pins[name].model if name in pins else name]
    with row[2]:
        types = _choose_types(tagger, view)
    with row[4]:
        look = {"value": 100 * DEFAULT_CONFIDENCE, "step": 1.0, "help": _ABOUT_CONFIDENCE}
        confidence = _percent_box("Confidence (%)", "confidence", (50.0, 99.9), **look)
    with row[3]:
        state.number("Precision (%)", "precision", PRECISION_RANGE, step=0.5)
    if not types:
        st.info("Choose a type above.")
        return None
    aim = tuning.Aim(_precisions(types), round(confidence / 100, 6), _choose_subject(tagger))
    with widgets.waiting(f"Tuning on {split.name}"):
        settings = pins[name].settings if name in pins else selection.settings
        measurement = EVALUATOR.measure(tagger, split, settings, f"{corpus} {split.name}")
        point = tuning.tune(measurement, aim)
    if selection.split == split.name:
        st.info(
            f"The other pages are showing {split.name}, on which this tunes. If you chose the "
            "model or its costs there, the promise flatters them; tune on a fresh labelled file."
        )
    return Tuned(tagger, point, view.palette)


def ask_for(point: Point, type_: str, percent: float) -> None:
    """Set the precision wanted for one of a point's types."""
    if len(point.promises) == 1:
        state.change(precision=percent)
    else:
        st.session_state[_key(type_)] = percent


def _choose_model(names: list[str]) -> str | None:
    """Ask for the model. The first choice is kept too, or another precision could change it."""
    if state.current().exported not in names:
        state.change(exported=next(iter(names), None))
    st.selectbox("Model or pin", names, help=_ABOUT_MODEL, **state.bound("exported"))
    return state.current().exported


def _choose_types(tagger: Tagger, view: CorpusView) -> list[str]:
    selection = state.current()
    types = [type_ for type_ in selection.promised or () if type_ in tagger.types]
    if not types and selection.promised != ():
        shared = [type_ for type_ in tagger.types if type_ in view.gold_types]
        types = [selection.type] if selection.type in tagger.types else shared
    bound = state.bound("promised", lambda chosen: state.change(promised=tuple(chosen)), types)
    return st.multiselect("Types to promise", tagger.types, **bound)


def _best_first(view: CorpusView, split: Split) -> list[str]:
    """List the models and pins that cover a split, led by those with the most recall on dev."""
    selection = state.current()
    ranked = []
    if "dev" in view.splits and len(selection.models or ()) > 1:
        with widgets.waiting("The models are reading dev"):
            on_dev = view.live(replace(selection, split="dev"))
        ranked = most_recall_first(on_dev, selection.type_in_view, selection.wanted)
    models = [*(outcome.name for outcome in ranked), *(selection.models or ()), *view.usable]
    pins = [pin.name for pin in view.pins if view.covering([pin.model], split.name)]
    return [*view.covering(dict.fromkeys(models), split.name), *pins]


def _precisions(types: list[str]) -> dict[str, float]:
    """Give the precision wanted for each type. Of several, each can have one of its own."""
    usual = state.current().precision
    percents = dict.fromkeys(types, usual)
    if len(types) > 1:
        look = {"value": None, "step": 0.5, "placeholder": f"{usual:g}", "width": 220}
        with st.expander("Another precision for a type", type="compact"), widgets.row("top"):
            for type_ in types:
                label = f"Precision on {widgets.literal(type_)} (%)"
                percents[type_] = _percent_box(label, _key(type_), PRECISION_RANGE, **look) or usual
    return {type_: round(min(percents[type_], _HIGHEST_PERCENT) / 100, 6) for type_ in types}


def _percent_box(label: str, key: str, limits: tuple[float, float], **look: Any) -> Any:
    """Show a box whose number outlasts a visit to another page."""
    return st.number_input(label, *limits, format="%g", key=key, persist_state="session", **look)


def _choose_subject(tagger: Tagger) -> Subject:
    if tagger.model.training_names is None:
        return "mentions"
    label = "Promise it for names that training never held"
    is_on = st.checkbox(label, help=_ABOUT_NEW_NAMES, key="on_new_names", persist_state="session")
    return "new-names" if is_on else "mentions"


def _key(type_: str) -> str:
    return f"wanted_{type_}"
