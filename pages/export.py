"""Fix a precision, check it, try it on my text, and take the tagger away."""

import streamlit as st

from hpner.ui import audit, export, frame

frame.enter()
tuned = export.tuned()
if tuned:
    export.show_promise(tuned)
left, right = st.columns(2, gap="large")
if tuned and tuned.model.abilities.can_tag:
    with left:
        export.try_it(tuned)
    with right:
        audit.show_form(tuned)
audit.show_current()
