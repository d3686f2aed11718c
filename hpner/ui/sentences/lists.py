"""Choosing which list Sentences shows: a search, the doubtful labels, or the corrections."""

from functools import partial

import streamlit as st

from hpner.ui import controls, state

DOUBTS = controls.Flag("doubts")
CORRECTIONS = controls.Flag("list_corrections")


def toggle_doubts() -> None:
    st.toggle("Rank doubtful gold labels", **DOUBTS.bound(partial(_leave, CORRECTIONS)))


def toggle_corrections() -> None:
    st.toggle("List the corrections", **CORRECTIONS.bound(partial(_leave, DOUBTS)))


def _leave(other: controls.Flag) -> None:
    other.set(False)
    state.change(page=1)
