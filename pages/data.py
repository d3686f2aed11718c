"""Add a corpus, predictions or a Hugging Face model, and see how they were read."""

import streamlit as st

from hpner.ui import frame, header, widgets
from hpner.ui.corpus_view import CorpusView
from hpner.ui.data import changes, corpora, systems
from hpner.workspace import uploads

UPLOAD, PUBLIC, PREDICTIONS, MODEL = CHOICES = (
    "Add a corpus",
    "Download a public corpus",
    "Add predictions",
    "Add a Hugging Face model",
)

frame.enter()
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    name, path = header.choose_corpus(st.container(width=280), "data")
    choice = st.segmented_control(
        "Add", CHOICES, default=UPLOAD, required=True, label_visibility="collapsed"
    )
    changes.removal_menu()
changes.show_latest()

with widgets.explained():
    if choice == UPLOAD:
        corpora.upload_form()
    elif choice == PUBLIC:
        corpora.download_list()
    elif choice == PREDICTIONS:
        systems.predictions_form(name, CorpusView.open(path, {}))
    else:
        systems.hugging_face_form(name, CorpusView.open(path, {}))

widgets.heading(f"In {name}")
with widgets.waiting("Reading the corpus"):
    corpora.show_summary("corpus", uploads.read_corpus(path))
