"""Fix a precision, check it, try it on my text, and take the tagger away."""

import streamlit as st

from hpner.ui import frame
from hpner.ui.export import promise, texts, tuning
from hpner.ui.review import listing

frame.enter()
listing.follow_an_audits_address()
tuned = tuning.choose_and_tune()
if tuned:
    promise.show_all(tuned)
if tuned and tuned.tags_raw_text:
    left, right = st.columns(2, gap="large")
    with left:
        texts.try_it(tuned)
    with right:
        texts.tag_files(tuned)
