"""Add a corpus, predictions or a Hugging Face model, and see how they were read."""

import streamlit as st

from hpner.ui import frame, header, show
from hpner.ui.corpus_view import splits_at
from hpner.ui.data import corpora, outcome, summary, systems
from hpner.workspace import uploads

OWN, PUBLIC, PREDICTIONS, MODEL = CHOICES = (
    "Add a corpus",
    "Download a public corpus",
    "Add predictions",
    "Add a Hugging Face model",
)

frame.enter()
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    name, path = header.corpus("data", st.container(width=280))
    choice = st.segmented_control(
        "Add", CHOICES, default=OWN, required=True, label_visibility="collapsed"
    )
    outcome.removal()
outcome.show_latest()

with show.explained():
    if choice == OWN:
        corpora.own()
    elif choice == PUBLIC:
        corpora.downloadable()
    else:
        add = systems.predictions if choice == PREDICTIONS else systems.hugging_face
        add(name, splits_at(path))

show.heading(f"In {name}")
with show.waiting("Reading the corpus"):
    summary.show_corpus("corpus", uploads.read_corpus(path))
