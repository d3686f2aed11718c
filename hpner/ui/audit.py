"""Auditing a tagger on text that has no labels."""

import streamlit as st

from hpner.corpus.text import read_raw_text
from hpner.errors import InputError
from hpner.figures import promises
from hpner.figures.palette import Palette
from hpner.store import audits
from hpner.ui import show
from hpner.ui.export import Tuned
from hpner.workflows import auditing, uploads

_KEY, _USUAL_SIZE = "audit", 50
_RULE = "A mention is right if both its type and its two edges are."


def show_form(tuned: Tuned) -> None:
    st.subheader("Audit it on your own text", anchor=False)
    about = "Raw text in UTF-8. You mark a random sample of the promised types' mentions in it."
    sent = st.file_uploader("Text with no labels", accept_multiple_files=True, help=about)
    types = [type_ for type_, own in tuned.point.promises.items() if own.promised]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        size = st.number_input("Mentions to mark", 1, 5_000, _USUAL_SIZE, 10, width=180)
        is_pressed = st.button("Start the audit", disabled=not (sent and types))
    if not is_pressed:
        return
    staged = uploads.Staged([(file.name, file.getvalue()) for file in sent])
    try:
        with st.spinner("Tagging your text"):
            tagged = [s for path in staged.files for s in tuned.tag([*read_raw_text(path)])]
        text = staged.files[0].stem if len(sent) == 1 else f"{len(sent)}-files"
        st.session_state[_KEY] = auditing.start(tuned.model.name, text, tagged, types, size)
    except InputError as error:
        show.error(staged.shown(error))


@st.fragment
def show_current() -> None:
    if not (listed := audits.listed()):
        return
    st.divider()
    name = st.selectbox("Audit", listed, key=_KEY, width=420)
    try:
        audit = audits.read_audit(name)
    except InputError as error:
        show.error(str(error))
        return
    done, palette = len(audit.marks), Palette.of({item.type for item in audit.items}, [])
    # The interval waits for the last mark, since stopping when it looks good would void it.
    if audit.is_done:
        st.success(promises.audit_result(audit))
    else:
        st.progress(done / len(audit.items), f"Mention {done + 1} of {len(audit.items)}. {_RULE}")
        st.html(promises.in_context(audit.items[done], palette))
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, key, mark in (("Right", "Y", True), ("Wrong", "N", False), ("Undo", "U", None)):
            is_off = not done if mark is None else audit.is_done
            st.button(
                label,
                on_click=auditing.mark,
                args=(name, done, mark),
                shortcut=key,
                disabled=is_off,
            )
        show.download("Download the marks", "audit", lambda: promises.audit_marks(audit))
