"""The stored reviews, and which of them is open."""

import streamlit as st

from hpner.evaluation.verifying.review import Review
from hpner.figures.reviews import about
from hpner.system.errors import shorten
from hpner.ui import controls, state, widgets, wording
from hpner.workspace import reviews

_OPENED = controls.Text("review", "")
_NOTES = "review_notes"


def opened() -> str | None:
    """Give the name of the review that is open, if one is."""
    name = _OPENED.value
    if name and name not in reviews.listed():
        widgets.warning(f"There is no review {shorten(name)} in this workspace.")
        _OPENED.set("")
    return _OPENED.value or None


def open_review(name: str, notes: tuple[str, ...] = ()) -> None:
    """Open a review at the next run of the page, with some notes on how it began."""
    _OPENED.set(name)
    st.session_state[_NOTES] = notes


def follow_an_audits_address() -> None:
    """Go to Review if the address names an audit, which Export once showed."""
    name = state.current().audit
    if name:
        state.change(audit=None)
        open_review(name)
        st.switch_page("pages/review.py")


def show_heading(name: str) -> Review:
    with widgets.row():
        st.button("All reviews", on_click=open_review, args=("",), icon=":material/arrow_back:")
        review = reviews.read(name)  # after the button, so that a damaged one can be left
        st.markdown(widgets.literal(f"Review {name}: {about(review)}"))
    with st.container():
        for note in st.session_state.get(_NOTES, ()):
            st.info(widgets.literal(wording.for_the_app(note)))
    return review


def show_all() -> None:
    stored, faults = reviews.readable()
    if stored or faults:
        widgets.heading("Your reviews")
    for fault in faults:
        widgets.error(str(fault))
    for name, review in stored.items():
        with widgets.row():
            label = f"{'Open' if review.is_done else 'Go on with'} {widgets.literal(name)}"
            st.button(label, key=f"open_review_{name}", on_click=open_review, args=(name,))
            progress = f"{review.marked:,} of {len(review.items):,} are marked"
            st.markdown(widgets.literal(f"{about(review)}. {progress}."))
