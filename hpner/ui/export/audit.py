"""Auditing a tagger on text that has no labels."""

from collections.abc import Sequence

import streamlit as st

from hpner.figures import promises
from hpner.figures.palette import Palette
from hpner.system.errors import EXPLAINED, explain
from hpner.text.sentences import Sentence
from hpner.ui import state, widgets
from hpner.ui.export.tuning import Tuned
from hpner.workspace import audits

_FAULT, _USUAL_SIZE = "audit_fault", 50
_ABOUT = "You mark a random sample of the promised types' mentions, which measures the precision."
_RULE = "A mention is right if both its type and its two edges are."
_BUTTONS = (("Right", "Y", True), ("Wrong", "N", False), ("Undo", "U", None))


def show_form(tuned: Tuned, text: str, tagged: Sequence[Sentence]) -> None:
    types = tuned.point.promised_types
    with widgets.row("bottom"):
        label = "Mentions to mark"
        size = st.number_input(label, 1, 5_000, _USUAL_SIZE, 10, help=_ABOUT, width=180)
        if st.button("Start the audit", disabled=not types):
            state.change(audit=audits.start(tuned.tagger.name, text, tagged, types, size))
            st.rerun()


def show_current() -> None:
    listed = audits.listed()
    if not listed:
        return
    name = state.current().audit if state.current().audit in listed else None
    bound = state.bound("audit", value=name)
    st.selectbox("Audit", listed, None, placeholder="Open an earlier one", width=420, **bound)
    if name:
        _show(name)


@st.fragment
@widgets.explained()
def _show(name: str) -> None:
    audit = audits.read_audit(name)
    done = len(audit.marks)
    palette = Palette.of({item.type for item in audit.items}, [])
    if _FAULT in st.session_state:
        widgets.error(f"That mark was not saved: {st.session_state.pop(_FAULT)}")
    # The interval waits for the last mark, since stopping when it looks good would void it.
    if audit.is_done:
        st.success(promises.audit_result(audit))
    else:
        st.progress(done / len(audit.items), f"Mention {done + 1} of {len(audit.items)}. {_RULE}")
        st.html(promises.in_context(audit.items[done], palette))
    with widgets.row():
        for label, key, mark in _BUTTONS:
            is_off = not done if mark is None else audit.is_done
            st.button(label, on_click=_mark, args=(name, done, mark), shortcut=key, disabled=is_off)
        widgets.download("Download the marks", "audit", lambda: promises.audit_marks(audit))


def _mark(name: str, index: int, is_right: bool | None) -> None:
    try:
        audits.mark(name, index, is_right)
    except EXPLAINED as error:  # a callback cannot draw in its fragment
        st.session_state[_FAULT] = explain(error)
