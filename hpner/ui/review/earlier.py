"""The earlier review that a new one is to be like, in its text and its settings."""

import streamlit as st

from hpner.evaluation.verifying.review import Review
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.ui import controls, widgets
from hpner.ui.review import text_choice
from hpner.workspace import reviews

_NAME = controls.Text("review_like", "")
_AT_ITS_SETTINGS = controls.Flag("review_as_earlier", default=True)


def choose(name: str) -> None:
    _NAME.set(name)
    _AT_ITS_SETTINGS.set(True)


def forget() -> None:
    choose("")


def offer_settings(tagger: Tagger) -> Settings | None:
    """Offer the settings at which it tagged with this model, and give them if they are chosen."""
    review = _review()
    if not (review and review.plan and review.tagger == tagger.name):
        return None
    settings = review.plan.settings
    if review.plan.identity != tagger.model.identity:
        changed = f"{tagger.name} has changed since the review {_NAME.value}"
        widgets.warning(f"{changed}, so no marks are taken over.")
        settings = tagger.settings_near(settings)
    if settings == tagger.settings:
        return None
    label = f"Tag as the review {_NAME.value} did: {' '.join(settings.tag_options)}"
    return settings if st.checkbox(widgets.literal(label), **_AT_ITS_SETTINGS.bound()) else None


def ask_for_text() -> None:
    """Say which text to give again, unless the form has it."""
    review = _review()
    if review and text_choice.name() != review.text:
        ask = f"To take over the marks of the review {_NAME.value}, give its text again"
        st.info(widgets.literal(f"A review does not keep its files. {ask}: {review.text}"))


def _review() -> Review | None:
    if _NAME.value and _NAME.value not in reviews.listed():
        widgets.warning(f"The review {_NAME.value} is not in this workspace.")
        forget()
    if not _NAME.value:
        return None
    with widgets.explained():
        return reviews.read(_NAME.value)
    forget()  # it is damaged
    return None
