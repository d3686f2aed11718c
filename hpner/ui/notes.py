"""What the user should know about the selection before reading its figures."""

import streamlit as st

from hpner.models import catalog
from hpner.networks.config import SHIPPED_MODELS
from hpner.system import locations
from hpner.ui import state, widgets
from hpner.ui.corpus_view import CorpusView


def show_all(view: CorpusView) -> None:
    _on_missing_places()
    _on_types(view)
    _on_the_split(view)


def no_model() -> None:
    st.info("No model here tags this corpus's types yet.")
    _ways_to_a_model()


def _on_missing_places() -> None:
    folder = locations.corpora_folder()
    if folder and not folder.is_dir():
        widgets.warning(f"HPNER_CORPORA names {folder} and that is not a folder.")
    shipped = catalog.shipped()
    missing = [name for name in SHIPPED_MODELS if name not in shipped]
    if missing:
        place = locations.SHIPPED_CHECKPOINTS
        widgets.warning(f"Shipped checkpoints are missing from {place} : {', '.join(missing)}.")


def _on_types(view: CorpusView) -> None:
    selection = state.current()
    wanted = [selection.type] if selection.type else view.gold_types
    blind = [name for name in selection.models or () if not view.tags_any(name, wanted)]
    if selection.models is None:
        no_model()
    elif not view.gold_types:
        st.info("This corpus has no mentions, so every one that a model finds counts as false.")
    elif blind:
        what = selection.type or "any type of this corpus"
        st.info(widgets.literal(f"Not trained to tag {what}: {', '.join(blind)}."))
        _ways_to_a_model()


def _ways_to_a_model() -> None:
    with st.container(horizontal=True):
        widgets.page_button("train", "Train a model on this corpus", is_main=True)
        widgets.page_button("data", "Add a system that you have")


def _on_the_split(view: CorpusView) -> None:
    selection = state.current()
    covering = view.covering(selection.models or (), selection.split)
    absent = [name for name in selection.models or () if name not in covering]
    if absent:
        st.info(widgets.literal(f"No predictions for {selection.split}: {', '.join(absent)}."))
    flattered = view.flattered(selection.all_models, selection.split)
    if flattered:
        shares = ", ".join(f"{name} on {share:.0%}" for name, share in flattered.items())
        warning = f"These figures flatter a model that was trained on this text: {shares} of it."
        widgets.warning(warning)
