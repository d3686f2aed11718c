"""What the user can do about a promise that failed or is in doubt. Each piece has its button."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hpner.models import promise_text
from hpner.models.point import FEWEST_DOCUMENTS, TypePromise
from hpner.ui import state, widgets
from hpner.ui.export.tuning import Tuned


def on_failures(tuned: Tuned) -> None:
    """Offer the ways to a type's promise other than asking for less."""
    failed = {t: promise for t, promise in tuned.point.promises.items() if not promise.promised}
    limited = [type_ for type_, promise in failed.items() if not _lacks_text(promise)]
    if not failed:
        return
    with widgets.row():
        if len(limited) < len(failed):
            widgets.page_button("data", "Add a corpus with more labelled text")
        if limited and not tuned.tagger.why_no_costs:
            _costs_button(tuned.tagger.name, limited[0])
        if limited:
            widgets.page_button("train", "Train a better model")
            widgets.page_button("data", "Add another system")


def on_the_tuning_text(tuned: Tuned) -> None:
    """Say if the text that the promise rests on may also have chosen the model."""
    doubt = promise_text.warning(tuned.point)
    is_allowed_for = tuned.point.chosen_among > 1 and not tuned.point.settings.moves_decoding
    if not doubt and state.current().split == tuned.split and not is_allowed_for:
        doubt = (
            f"This promise rests on {tuned.split}, which the other pages are showing. If that text "
            "chose the model or its costs, the promise flatters them."
        )
    if doubt:
        with beside_a_warning(doubt):
            widgets.page_button("data", "Add fresh labelled text")


def beside_a_warning(markdown: str) -> DeltaGenerator:
    """Show a warning, and give the place for the button that answers it."""
    words, button = st.columns([3.4, 1], vertical_alignment="center")
    words.warning(markdown)
    return button


def _lacks_text(promise: TypePromise) -> bool:
    has_few_documents = not promise.rests_on or promise.rests_on.documents < FEWEST_DOCUMENTS
    return has_few_documents or promise.data_needed is not None


def _costs_button(model: str, type_: str) -> None:
    def show_them() -> None:
        models = state.current().models or ()
        state.change(models=models if model in models else (model,), type=type_)
        state.change(exported=model)

    label = f"Raise the cost of a false {widgets.literal(type_)}"
    widgets.page_button("trade_off", label, on_click=show_them)
