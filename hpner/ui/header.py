"""The row of choices at the top of a page."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hpner.corpus import catalog as corpus_catalog
from hpner.evaluation.outcome import Outcome
from hpner.figures.layout import ALL_TYPES
from hpner.models import catalog
from hpner.ui import notes, resolving, show, state
from hpner.ui.corpus_view import MOST_MODELS, CorpusView
from hpner.ui.selection import ALL, PRECISION_RANGE

_ABOUT_SPLITS = "Choose models and settings on dev. Keep test for the figures that you report."
_ABOUT_TYPES = "A mention is a run of words with a type. The gold ones are the corpus's own labels."
_ABOUT_MODELS = (
    "Four come with hpner, for English news: **distilled** is the most accurate, and **crf**, "
    "**ssvm** and **semi-ssvm** are those of the high-precision paper. Add yours on Train or Data."
)
_MODES = {False: "As set", True: "Matched at a precision"}


def show_all(page: str, *, with_pins: bool = False) -> CorpusView:
    """Corpus, split, type and models. It ends the page if no model is chosen."""
    row, messages = st.columns([2, 1.4, 1.6, 5]), st.container()
    models, damaged = catalog.taggers()
    with messages:
        _, path = corpus(None, row[0])
    try:
        with messages, show.waiting("Reading the corpus"):
            view, selection, unknown = resolving.resolve(state.current(), path, models)
        state.keep(selection)
    finally:
        state.write_address(f"address_{page}")

    row[1].selectbox("Split", list(view.splits), help=_ABOUT_SPLITS, **state.bound("split"))
    row[2].selectbox(
        "Type",
        [*view.types(selection), ALL],
        format_func=lambda type_: type_ or ALL_TYPES,
        help=_ABOUT_TYPES,
        **state.bound("type"),
    )
    with row[3]:
        (_contenders if with_pins else _models)(view)
    with messages:
        for error in damaged:
            show.error(str(error))
        for fault in unknown:
            show.warning(fault)
        notes.show_all(view)
    if selection.models is None and not view.pins:
        st.stop()
    return view


def corpus(page: str | None, place: DeltaGenerator) -> tuple[str, Path]:
    """The box that chooses the corpus. With a `page`, it writes that page's address too."""
    corpora = corpus_catalog.corpora()
    selection, faults = resolving.choose_corpus(state.current(), corpora)
    state.keep(selection)
    place.selectbox("Corpus", list(corpora), **state.bound("corpus", change_corpus))
    for fault in faults:
        show.warning(fault)
    if page:
        state.write_address(f"address_{page}")
    return str(selection.corpus), corpora[str(selection.corpus)]


def change_corpus(corpus: str) -> None:
    state.keep(resolving.on_corpus(state.current(), corpus))


def thresholds(*, needs_precision: bool = False) -> DeltaGenerator:
    """As set, or matched. Returns its row, which has room for more."""
    is_matched = state.current().matched
    with (row := st.container(horizontal=True, vertical_alignment="center")):
        st.segmented_control(
            "Thresholds",
            _MODES,
            format_func=_MODES.__getitem__,
            required=True,
            label_visibility="collapsed",
            **state.bound("matched"),
        )
        if is_matched or needs_precision:
            st.markdown("Precision wanted (%)", width="content")
            look = {"step": 0.5, "width": 160, "label_visibility": "collapsed"}
            state.number("Precision (%)", "precision", PRECISION_RANGE, **look)
        st.caption(
            "Each type's threshold is read off this split, which is fair but flatters them all."
            if is_matched
            else "Charts and sentences take each model at Trade-off's sliders, or as pinned."
        )
    return row


def read_split(view: CorpusView) -> None:
    """A model at a time, so that the user sees progress and can leave between two."""
    selection = state.current()
    names = view.shown
    for number, name in enumerate(names, start=1):
        doing = (
            f"{name} is reading {selection.split}, which it does once ({number} of {len(names)})"
        )
        with show.waiting(show.literal(doing)):
            view.neutral(replace(selection, models=(name,)), selection.type)


def compared(view: CorpusView, *, least: int = 1) -> list[Outcome]:
    """The models and pins. It ends the page if there is none."""
    read_split(view)
    with show.waiting("Decoding"):
        outcomes = view.compared(state.current())
    if len(outcomes) < least:
        wanted = "two or more models or pins" if least > 1 else "a model or a pin"
        st.info(f"Choose {wanted} above.")
    if not outcomes:
        st.stop()
    return outcomes


def _models(view: CorpusView) -> None:
    def choose(names: Sequence[str]) -> None:
        state.change(models=tuple(names))

    bound = state.bound("models", choose, list(state.current().models or ()))
    st.multiselect("Models", _listed(view), max_selections=MOST_MODELS, help=_ABOUT_MODELS, **bound)


def _contenders(view: CorpusView) -> None:
    """Leaving a model out here hides it, and leaves it on Trade-off."""
    selection, pins = state.current(), [pin.name for pin in view.pins]
    models = selection.models or ()

    def choose(names: Sequence[str]) -> None:
        more = tuple(dict.fromkeys([*models, *(name for name in names if name not in pins)]))
        more = more if len(more) <= MOST_MODELS else tuple(n for n in more if n in names)
        state.change(models=more, hidden=tuple(n for n in (*more, *pins) if n not in names))

    shown = [name for name in (*models, *pins) if name not in selection.hidden]
    about = f"{_ABOUT_MODELS} A pin is a model with the settings that you kept on Trade-off."
    bound = state.bound("hidden", choose, shown)
    st.multiselect("Models and pins", [*_listed(view), *pins], help=about, **bound)


def _listed(view: CorpusView) -> list[str]:
    """Other corpora's predictions are left out. A model stays, to say what it lacks if chosen."""
    return [n for n, model in view.taggers.items() if model.abilities.can_tag or not view.unfit[n]]
