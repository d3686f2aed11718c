"""Add a corpus or a system, and see how it was read."""

import streamlit as st

from hpner.ui import controls, frame, header, widgets
from hpner.ui.corpus_view import CorpusView
from hpner.ui.data import changes, corpora, dictionary, inputs, models, removal, systems, vote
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
FORM = controls.Choice("form", [UPLOAD, PUBLIC, *SYSTEM_FORMS])

frame.enter()
change = changes.take_latest()
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    name, path = header.choose_corpus(st.container(width=280))
    removal.menu()
bound = FORM.bound(inputs.start_afresh)
st.segmented_control("Add", FORM.options, required=True, label_visibility="collapsed", **bound)
with st.container():
    if change:
        changes.show(change)

with st.container(), widgets.explained():
    if FORM.value == UPLOAD:
        corpora.upload_form()
    elif FORM.value == PUBLIC:
        corpora.download_list()
    else:
        SYSTEM_FORMS[FORM.value](name, CorpusView.open(path, adding.systems()))

widgets.heading(f"In {name}")
with widgets.waiting("Reading the corpus"):
    corpora.show_summary("corpus", uploads.read_corpus(path))
