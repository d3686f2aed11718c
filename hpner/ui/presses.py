"""The server's side of `assets/presses.js`, which makes a button act once, on what was typed."""

import streamlit as st

from hpner.ui import components

_KEY, _REFUSED = "presses", "refused_typing"


def answer() -> None:
    """Tell the browser that this run has all that the user typed before its last question."""
    question = st.session_state.get(_KEY, {}).get("question")
    data = {"answers": question, "refuses": st.session_state.pop(_REFUSED, False)}
    components.mount("presses", _KEY, data, on_question_change=lambda: None)


def refuse(message: str) -> None:
    """From a box's callback, refuse what was typed, and so the press that may be waiting on it."""
    st.session_state[_REFUSED] = True
    st.toast(message, duration="long")
