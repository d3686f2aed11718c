"""Fix a precision, check it, try it on my text, and take the tagger away."""

import streamlit as st

from hpner.ui import frame
from hpner.ui.export import audit, promise, texts, tuning

frame.enter()
tuned = tuning.choose_and_tune()
if tuned:
    promise.show_all(tuned)
left, right = st.columns(2, gap="large")
if tuned and tuned.tags_raw_text:
    with left:
        texts.try_it(tuned)
    with right:
        texts.tag_files(tuned)
with left:
    audit.show_current()
