"""Add a corpus or a system, and see how it was read."""

import streamlit as st

from hpner.ui import frame, header, widgets
from hpner.ui.corpus_view import CorpusView
from hpner.ui.data import changes, corpora, dictionary, models, systems, vote
from hpner.workspace import adding, uploads

UPLOAD, PUBLIC = "Add a corpus", "Download a public corpus"
SYSTEM_FORMS = {
    "Add predictions": systems.predictions_form,
    "Add a Hugging Face model": models.hugging_face_form,
    "Add a spaCy pipeline": models.spacy_form,
    "Add a dictionary": dictionary.form,
    "Make a vote": vote.form,
    "Rename types": models.renaming_form,
}

frame.enter()
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    name, path = header.choose_corpus(st.container(width=280), "data")
    changes.removal_menu()
choices = [UPLOAD, PUBLIC, *SYSTEM_FORMS]
choice = st.segmented_control(
    "Add", choices, default=UPLOAD, required=True, label_visibility="collapsed"
)
changes.show_latest()

with widgets.explained():
    if choice == UPLOAD:
        corpora.upload_form()
    elif choice == PUBLIC:
        corpora.download_list()
    else:
        SYSTEM_FORMS[choice](name, CorpusView.open(path, adding.systems()))

widgets.heading(f"In {name}")
with widgets.waiting("Reading the corpus"):
    corpora.show_summary("corpus", uploads.read_corpus(path))
