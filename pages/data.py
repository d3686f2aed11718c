"""Add a corpus, predictions or a Hugging Face model, and see how they were read."""

import streamlit as st

from hpner.corpus.folders import Corpus
from hpner.corpus.intake import ReadOptions
from hpner.errors import InputError
from hpner.ui import controls, frame, show
from hpner.ui.data import corpora, outcome, summary, systems
from hpner.workflows import splits, uploads

OWN, PUBLIC, PREDICTIONS, MODEL = CHOICES = (
    "Add a corpus",
    "Download a public corpus",
    "Add predictions",
    "Add a Hugging Face model",
)

frame.enter()
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    name, path = controls.corpus("data", st.container(width=280))
    choice = st.segmented_control(
        "Add", CHOICES, default=OWN, required=True, label_visibility="collapsed"
    )
    outcome.removal()
outcome.show_latest()

try:
    if choice == OWN:
        corpora.own()
    elif choice == PUBLIC:
        corpora.downloadable()
    else:
        add = systems.predictions if choice == PREDICTIONS else systems.hugging_face
        add(name, splits.splits(path))
except InputError as error:
    show.error(str(error))

st.divider()
st.subheader(show.literal(f"In {name}"), anchor=False)
with st.spinner("Reading"):
    files = Corpus.open(path).files
    read = {split: uploads.read(file, ReadOptions()) for split, file in files.items()}
summary.show_corpus("corpus", read)
