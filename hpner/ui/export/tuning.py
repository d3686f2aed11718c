"""Choosing a model and a precision, and tuning the one to the other."""

from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from hpner.evaluation.comparison import most_recall_first
from hpner.evaluation.promises import tuning
from hpner.evaluation.promises.thresholds import DEFAULT_CONFIDENCE
from hpner.evaluation.splits import Split
from hpner.figures.palette import Palette
from hpner.models import catalog
from hpner.models.point import Point, Subject
from hpner.models.tagger import Tagger
from hpner.ui import header, notes, resolving, show, splitting, state
from hpner.ui.corpus_view import EVALUATOR, CorpusView
from hpner.ui.selection import PRECISION_RANGE

_HIGHEST_PERCENT = 100 * tuning.PRECISION_RANGE[1]
_ABOUT_MODEL = "At first, the one of Trade-off's models that keeps the most recall on dev."
_ABOUT_CONFIDENCE = "How sure it must be that the precision holds on new text. Higher costs recall."
_ABOUT_NEW_NAMES = "They are harder. Choose this if your text is mostly about other names."


class Tuned(NamedTuple):
    tagger: Tagger
    point: Point
    palette: Palette


def tuned() -> Tuned | None:
    """From the test split, since dev chose the model and its costs."""
    row = st.columns([2, 2.6, 2.6, 1.6, 1.6])
    corpus, path = header.corpus("export", row[0])
    with show.waiting("Reading the corpus"):
        view, selection, faults = resolving.resolve(state.current(), path, catalog.taggers()[0])
    state.keep(selection)
    for fault in faults:
        show.warning(fault)
    if not (split := next((own for name, own in view.splits.items() if name != "dev"), None)):
        splitting.offer(corpus, "A promise needs a test split, and this corpus has none.")
        return None
    if selection.models is None and not view.pins:
        notes.no_model()
        return None
    pins = {pin.name: pin for pin in view.pins}
    with row[1]:
        name = _choose_model(_contenders(view, split))
    if not name:
        return None
    tagger = view.taggers[pins[name].model if name in pins else name]
    with row[2]:
        types = _choose_types(tagger, view)
    confidence = row[4].number_input(
        "Confidence (%)",
        *(50.0, 99.9, 100 * DEFAULT_CONFIDENCE),
        step=1.0,
        format="%g",
        help=_ABOUT_CONFIDENCE,
        key="confidence",
        persist_state="session",
    )
    with row[3]:
        state.number("Precision (%)", "precision", PRECISION_RANGE, step=0.5)
    if not types:
        st.info("Choose a type above.")
        return None
    aim = tuning.Aim(_precisions(types), round(confidence / 100, 6), _choose_subject(tagger))
    with show.waiting(f"Tuning on {split.name}"):
        settings = pins[name].settings if name in pins else selection.settings
        measurement = EVALUATOR.measure(tagger, split, settings, f"{corpus} {split.name}")
        point = tuning.tune(measurement, aim)
    if selection.split == split.name:
        st.info(
            f"The other pages are showing {split.name}, on which this tunes. If you chose the "
            "model or its costs there, the promise flatters them; tune on a fresh labelled file."
        )
    return Tuned(tagger, point, view.palette)


def ask_for(type_: str, percent: float, *, is_only: bool) -> None:
    if is_only:
        state.change(precision=percent)
    else:
        st.session_state[_key(type_)] = percent


def _choose_model(names: list[str]) -> str | None:
    """The first choice is kept too, or another precision could change the model."""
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
    bound = state.bound("promised", lambda own: state.change(promised=tuple(own)), types)
    return st.multiselect("Types to promise", tagger.types, **bound)


def _contenders(view: CorpusView, split: Split) -> list[str]:
    selection, ranked = state.current(), []
    if "dev" in view.splits and len(selection.models or ()) > 1:
        with show.waiting("The models are reading dev"):
            on_dev = view.live(replace(selection, split="dev"))
        ranked = most_recall_first(on_dev, selection.type or None, selection.precision / 100)
    models = [*(outcome.name for outcome in ranked), *(selection.models or ()), *view.usable]
    pins = [pin.name for pin in view.pins if view.taggers[pin.model].model.covers(split.text)]
    return [*view.covering(dict.fromkeys(models), split.name), *pins]


def _precisions(types: list[str]) -> dict[str, float]:
    usual, percents = state.current().precision, dict[str, float | None].fromkeys(types)
    if len(types) > 1:
        with (
            st.expander("Another precision for a type", type="compact"),
            st.container(horizontal=True),
        ):
            for type_ in types:
                percents[type_] = st.number_input(
                    f"Precision on {show.literal(type_)} (%)",
                    *PRECISION_RANGE,
                    value=None,
                    step=0.5,
                    format="%g",
                    placeholder=f"{usual:g}",
                    key=_key(type_),
                    persist_state="session",
                    width=220,
                )
    return {t: round(min(own or usual, _HIGHEST_PERCENT) / 100, 6) for t, own in percents.items()}


def _choose_subject(tagger: Tagger) -> Subject:
    if tagger.model.training_names is None:
        return "mentions"
    is_on = st.checkbox(
        "Promise it for names that training never held",
        help=_ABOUT_NEW_NAMES,
        key="on_new_names",
        persist_state="session",
    )
    return "new-names" if is_on else "mentions"


def _key(type_: str) -> str:
    return f"wanted_{type_}"
