"""Train or adapt a model, and watch its dev F1."""

import streamlit as st

from hpner.ui import frame, job_list
from hpner.ui.train import form, run_curves

frame.enter()
form.show_form()
cards, chart = st.columns([2, 3], gap="medium")
with cards:
    job_list.follow(if_none="A job that you start appears here, and goes on if you close this tab.")
with chart:
    run_curves.show()
