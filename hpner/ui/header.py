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
from hpner.ui import corrections, notes, resolving, state, widgets
from hpner.ui.corpus_view import MOST_MODELS, CorpusView
from hpner.ui.selection import ALL, PRECISION_RANGE
from hpner.workspace import adding

_ABOUT_SPLITS = "Choose models and settings on dev. Keep test for the figures that you report."
_ABOUT_TYPES = "A mention is a run of words with a type. The gold ones are the corpus's own labels."
_ABOUT_MODELS = (
    "Four come with hpner, for English news: **distilled** is the most accurate, and **crf**, "
    "**ssvm** and **semi-ssvm** are those of the high-precision paper. Add yours on Train or Data."
)
_ABOUT_MATCHED = "Each type's threshold is read off this split, which flatters all models alike."
_ABOUT_AS_SET = "Each model is at Trade-off's sliders, or as pinned."
_MODES = {False: "As set", True: "Matched at a precision"}


def show_all(page: str, *, with_pins: bool = False, with_train: bool = False) -> CorpusView:
    """Choose the corpus, split, type and models. It ends the page if no model suits the corpus."""
    row = st.columns([2, 1.4, 1.6, 5])
    messages = st.container()
    taggers, damaged = catalog.at_hand()
    with messages:
        _, path = choose_corpus(row[0])
    try:
        with messages, widgets.waiting("Reading the corpus"):
            view, selection, unknown = resolving.resolve(
                state.current(), path, taggers, with_train=with_train
            )
        state.keep(selection)
    finally:
        state.write_address(page)  # the frame cannot, if the page ends early

    splits = list(view.splits)
    if with_train and "train" in view.corpus.files and "train" not in splits:
        splits.append("train")
    row[1].selectbox("Split", splits, help=_ABOUT_SPLITS, **state.bound("split"))
    row[2].selectbox(
        "Type",
        [*view.types(selection), ALL],
        format_func=lambda type_: type_ or ALL_TYPES,
        help=_ABOUT_TYPES,
        **state.bound("type"),
    )
    with row[3]:
        if with_pins:
            _choose_models_and_pins(view)
        else:
            _choose_models(view)
    with messages:
        for error in damaged:
            widgets.error(str(error))
        for fault in unknown:
            widgets.warning(fault)
        if selection.split != "train":  # there, Sentences has notes of its own
            notes.show_all(view)
        view = corrections.laid_over(view)
    if selection.models is None and not view.pins and not with_train:
        st.stop()
    return view


def choose_corpus(place: DeltaGenerator) -> tuple[str, Path]:
    """Give the chosen corpus's name and path."""
    corpora = corpus_catalog.corpora()
    selection, faults = resolving.choose_corpus(state.current(), corpora)
    state.keep(selection)
    place.selectbox("Corpus", list(corpora), **state.bound("corpus", _select_corpus))
    for fault in faults:
        widgets.warning(fault)
    return str(selection.corpus), corpora[str(selection.corpus)]


def change_corpus(corpus: str) -> None:
    """Select a corpus that the user did not choose in the box."""
    state.replace_widget("corpus")
    _select_corpus(corpus)


def _select_corpus(corpus: str) -> None:
    state.keep(resolving.on_corpus(state.current(), corpus))


def offer_to_split(corpus: str, lack: str) -> None:
    """Say which split a corpus lacks, and offer to add a copy that has all three."""
    shares = "70% for training, 10% for choosing and 20% for testing"
    st.info(f"{lack} hpner can add a copy to train on, with its documents split so: {shares}.")
    if st.button("Split it into train, dev and test"):
        with widgets.explained(), widgets.waiting("Splitting"):
            change_corpus(adding.add_split_copy(corpus))
            state.change(models=None, pins=())  # they may have learnt the new test split
            st.rerun()


def thresholds(*, needs_precision: bool = False) -> DeltaGenerator:
    """Choose between thresholds as set and matched ones, in a row that has room for more."""
    is_matched = state.current().matched
    row = widgets.row()
    with row:
        look = {"label_visibility": "collapsed", "required": True, **state.bound("matched")}
        st.segmented_control("Thresholds", _MODES, format_func=_MODES.__getitem__, **look)
        if is_matched or needs_precision:
            label = "Precision wanted (%)"
            st.markdown(label, width="content")
            look = {"step": 0.5, "width": 160, "label_visibility": "collapsed"}
            state.number(label, "precision", PRECISION_RANGE, **look)
        st.caption(_ABOUT_MATCHED if is_matched else _ABOUT_AS_SET)
    return row


def read_split(view: CorpusView) -> None:
    """Have one model at a time read the split, so that the user sees progress and can leave."""
    selection = state.current()
    for number, name in enumerate(view.shown, start=1):
        doing = f"{name} is reading {selection.split}, which it does once"
        with widgets.waiting(widgets.literal(f"{doing} ({number} of {len(view.shown)})")):
            view.neutral(replace(selection, models=(name,)))


def compared(view: CorpusView, *, least: int = 1) -> list[Outcome]:
    """Evaluate the models and pins, as set or matched. It ends the page if there is none."""
    read_split(view)
    with widgets.waiting("Decoding"):
        outcomes = view.as_set(state.current())
        if state.current().matched:
            outcomes = [outcome.matched(state.current().wanted) for outcome in outcomes]
    if len(outcomes) < least:
        wanted = "two or more models or pins" if least > 1 else "a model or a pin"
        st.info(f"Choose {wanted} above.")
    if not outcomes:
        st.stop()
    return outcomes


def _choose_models(view: CorpusView) -> None:
    shown = list(state.current().models or ())
    bound = state.bound("models", lambda names: state.change(models=tuple(names)), shown)
    st.multiselect("Models", _listed(view), max_selections=MOST_MODELS, help=_ABOUT_MODELS, **bound)


def _choose_models_and_pins(view: CorpusView) -> None:
    """Choose what to compare. A model that is left out here is hidden, and stays on Trade-off."""
    selection = state.current()
    pins = [pin.name for pin in view.pins]
    models = selection.models or ()

    def choose(names: Sequence[str]) -> None:
        kept = tuple(dict.fromkeys([*models, *(name for name in names if name not in pins)]))
        if len(kept) > MOST_MODELS:  # the hidden ones make room
            kept = tuple(name for name in kept if name in names)
        state.change(models=kept, hidden=tuple(n for n in (*kept, *pins) if n not in names))

    shown = [name for name in (*models, *pins) if name not in selection.hidden]
    about = f"{_ABOUT_MODELS} A pin is a model with the settings that you kept on Trade-off."
    bound = state.bound("hidden", choose, shown)
    st.multiselect("Models and pins", [*_listed(view), *pins], help=about, **bound)


def _listed(view: CorpusView) -> list[str]:
    """List all but other corpora's predictions. An unfit model stays, to say what it lacks."""
    return [n for n, t in view.taggers.items() if t.abilities.can_tag or not view.unfit[n]]
