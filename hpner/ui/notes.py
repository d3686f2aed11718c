"""What the user should know about the selection before reading its figures."""

import streamlit as st

from hpner.models import catalog
from hpner.networks.config import SHIPPED_MODELS
from hpner.system import locations
from hpner.ui import show, state
from hpner.ui.corpus_view import CorpusView


def show_all(view: CorpusView) -> None:
    _on_missing_places()
    _on_types(view)
    _on_splits(view)
    _on_training_text(view)


def no_model() -> None:
    st.info("No model here tags this corpus's types yet.")
    _ways_to_a_model()


def _on_missing_places() -> None:
    if (folder := locations.corpora_folder()) and not folder.is_dir():
        show.warning(f"HPNER_CORPORA names {folder} and that is not a folder.")
    shipped = catalog.shipped()
    missing = [name for name in SHIPPED_MODELS if name not in shipped]
    if missing:
        place = locations.SHIPPED_CHECKPOINTS
        show.warning(f"Shipped checkpoints are missing from {place} : {', '.join(missing)}.")


def _on_types(view: CorpusView) -> None:
    selection = state.current()
    wanted = {selection.type} if selection.type else set(view.gold_types)
    if selection.models is None:
        no_model()
    elif not view.gold_types:
        st.info("This corpus has no mentions, so every one that a model finds counts as false.")
    elif blind := [n for n in selection.models if not wanted & set(view.taggers[n].types)]:
        what = selection.type or "any type of this corpus"
        st.info(show.literal(f"Not trained to tag {what}: {', '.join(blind)}."))
        _ways_to_a_model()


def _ways_to_a_model() -> None:
    with st.container(horizontal=True):
        show.way_to("train", "Train a model on this corpus", is_main=True)
        show.way_to("data", "Add predictions or a Hugging Face model")


def _on_splits(view: CorpusView) -> None:
    selection = state.current()
    covering = view.covering(selection.models or (), selection.split)
    if absent := [name for name in selection.models or () if name not in covering]:
        st.info(show.literal(f"No predictions for {selection.split}: {', '.join(absent)}."))


def _on_training_text(view: CorpusView) -> None:
    selection = state.current()
    names = [*(selection.models or ()), *(pin.model for pin in view.pins)]
    if flattered := view.flattered(dict.fromkeys(names), selection.split):
        listed = ", ".join(f"{name} on {share:.0%}" for name, share in flattered.items())
        show.warning(
            f"These figures flatter a model that was trained on this text: {listed} of it."
        )
