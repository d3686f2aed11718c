"""The row of choices at the top of a page."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hpner import locations
from hpner.corpus.folders import WHOLE
from hpner.figures.layout import ALL_TYPES
from hpner.store import catalog
from hpner.ui import bench as benches
from hpner.ui import show, state
from hpner.ui.bench import MOST_MODELS, Bench
from hpner.ui.selection import ALL, PRECISION_RANGE
from hpner.workflows import workspace
from hpner.workflows.points import Outcome
from hpner.workflows.sources import Pooled, Trained
from hpner.workflows.splits import splits as splits_of


def header(page: str, *, with_pins: bool = False) -> Bench:
    """Corpus, split, type and models. Raises `InputError` if the corpus cannot be read."""
    row, messages = st.columns([2, 1.4, 1.6, 5]), st.container()
    models, damaged = workspace.models()
    with messages:
        _, path = corpus(None, row[0])
    selection = state.current()
    try:
        splits = splits_of(path)
        bench, selection, unknown = benches.settle(selection, splits, models)
        state.keep(selection)
    finally:
        state.write_address(f"address_{page}")

    row[1].selectbox("Split", list(splits), **state.bound("split"))
    types = [*bench.types(selection), ALL]
    row[2].selectbox("Type", types, format_func=lambda t: t or ALL_TYPES, **state.bound("type"))
    with row[3]:
        _contenders(bench) if with_pins else _models(bench)
    with messages:
        for error in damaged:
            show.error(str(error))
        for fault in (*_missing_places(), *unknown):
            show.warning(fault)
        _note_on_types(bench)
        _note_on_splits(bench)
        _note_on_training_text(bench)
    return bench


def corpus(page: str | None, place: DeltaGenerator) -> tuple[str, Path]:
    """The box that chooses the corpus. With a `page`, it writes that page's address too."""
    corpora = catalog.corpora()
    selection, faults = benches.choose_corpus(state.current(), corpora, workspace.models()[0])
    state.keep(selection)
    place.selectbox("Corpus", list(corpora), **state.bound("corpus", change_corpus))
    for fault in faults:
        show.warning(fault)
    if page:
        state.write_address(f"address_{page}")
    return str(selection.corpus), corpora[str(selection.corpus)]


def compared(bench: Bench, *, least: int = 1, needs_precision: bool = False) -> list[Outcome]:
    """The models and pins, as set or matched, with the controls that say which."""
    selection = state.current()
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        modes = {False: "As set", True: "Matched at a precision"}
        hide = {"label_visibility": "collapsed", **state.bound("matched")}
        st.segmented_control(
            "Thresholds", modes, format_func=modes.__getitem__, required=True, **hide
        )
        if selection.matched or needs_precision:
            state.number("Precision (%)", "precision", PRECISION_RANGE, step=0.5, width=170)
        if selection.matched:
            st.caption(
                "Each type's threshold is read off this split. That ranks models fairly, but "
                "overstates the precision on new text."
            )
        else:
            st.caption("Models are at Trade-off's sliders, and pins as they were pinned.")
    with st.spinner("Tagging this split"):
        outcomes = bench.compared(selection)
    if len(outcomes) < least:
        st.info(
            f"Choose {'two or more models or pins' if least > 1 else 'a model or a pin'} above."
        )
    if not outcomes:
        st.stop()
    return outcomes


def change_corpus(corpus: str) -> None:
    state.keep(benches.on_corpus(state.current(), corpus))


def _models(bench: Bench) -> None:
    def choose(names: Sequence[str]) -> None:
        state.change(models=tuple(names))

    bound = state.bound("models", choose, list(state.current().models or ()))
    st.multiselect("Models", _listed(bench), max_selections=MOST_MODELS, **bound)


def _contenders(bench: Bench) -> None:
    """Leaving a model out here hides it, and leaves it on Trade-off."""
    selection, pins = state.current(), [pin.name for pin in bench.pins]
    models = selection.models or ()

    def choose(names: Sequence[str]) -> None:
        more = tuple(dict.fromkeys([*models, *(name for name in names if name not in pins)]))
        more = more if len(more) <= MOST_MODELS else tuple(n for n in more if n in names)
        state.change(models=more, hidden=tuple(n for n in (*more, *pins) if n not in names))

    shown = [name for name in (*models, *pins) if name not in selection.hidden]
    st.multiselect(
        "Models and pins", [*_listed(bench), *pins], **state.bound("hidden", choose, shown)
    )


def _listed(bench: Bench) -> list[str]:
    """Other corpora's predictions are left out. A model stays, to say what it lacks if chosen."""
    return [n for n, model in bench.models.items() if model.abilities.can_tag or not bench.unfit[n]]


def _note_on_splits(bench: Bench) -> None:
    selection = state.current()
    covering = bench.covering(selection.models or (), selection.split)
    if absent := [name for name in selection.models or () if name not in covering]:
        st.info(show.literal(f"No predictions for {selection.split}: {', '.join(absent)}."))


def _missing_places() -> list[str]:
    folder, faults = locations.corpora_folder(), []
    if folder and not folder.is_dir():
        faults.append(f"HPNER_CORPORA names {folder} and that is not a folder.")
    if missing := catalog.missing_shipped():
        place = locations.SHIPPED_CHECKPOINTS
        faults.append(f"Shipped checkpoints are missing from {place} : {', '.join(missing)}.")
    return faults


def _note_on_types(bench: Bench) -> None:
    selection = state.current()
    wanted = {selection.type} if selection.type else set(bench.gold_types)
    if blind := [n for n in selection.models or () if not wanted & set(bench.models[n].types)]:
        what = selection.type or "any type of this corpus"
        st.info(show.literal(f"Not trained to tag {what}: {', '.join(blind)}."))
        with st.container(horizontal=True):
            st.page_link("pages/train.py", label="Train a model on this corpus")
            st.page_link("pages/data.py", label="Add predictions or a Hugging Face model")


def _note_on_training_text(bench: Bench) -> None:
    selection = state.current()
    names = [*(selection.models or ()), *(pin.model for pin in bench.pins)]
    corpus = bench.splits[str(selection.split)].corpus.name
    trained = (
        m for m in map(bench.models.get, dict.fromkeys(names)) if isinstance(m, Trained | Pooled)
    )
    seen = [model.name for model in trained if model.corpus == corpus]
    if selection.split == WHOLE and seen:
        show.warning(
            f"Trained on most of this file, so these figures flatter: {', '.join(seen)}. For fair "
            "ones, use a folder with train, dev and test files."
        )
