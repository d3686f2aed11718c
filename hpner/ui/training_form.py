"""Choosing what to train."""

from pathlib import Path

import streamlit as st

from hpner.corpus.folders import Corpus
from hpner.errors import InputError
from hpner.models.config import DEFAULT_EPOCHS, PRESETS
from hpner.ui import bench, controls, show, state
from hpner.workflows import jobs, workspace
from hpner.workflows.jobs import Request, Task
from hpner.workflows.options import Options, Scale

_TASKS: dict[Task, str] = {
    "model": "One model",
    "ensemble": "A bootstrap ensemble",
    "experiments": "The paper's experiments",
}
_HELP = (
    "crf gives probabilities to threshold. ssvm and semi-ssvm also take costs, which you can drag "
    "afterwards; semi-ssvm weighs whole mentions."
)


def show_form() -> None:
    corpora, (models, _) = workspace.corpora(), workspace.models()
    selection, _ = bench.choose_corpus(state.current(), corpora, models)
    state.keep(selection)
    state.write_address("address_train")
    row = st.columns(4)
    bound = state.bound("corpus", controls.change_corpus)
    corpus = row[0].selectbox("Corpus", list(corpora), **bound)
    task = row[1].selectbox("Train", _TASKS, format_func=_TASKS.__getitem__)
    is_fixed = task == "experiments"
    kind = row[2].selectbox(
        "Model", PRESETS, index=2 * (task == "model"), help=_HELP, disabled=is_fixed
    )
    init = row[3].selectbox(
        "Start from", list(models), None, placeholder="a new model", disabled=is_fixed
    )

    row = st.columns(4, vertical_alignment="bottom")
    usual = jobs.free_name(
        f"{corpus}-{'experiments' if is_fixed else kind}{'-bootstrap' * (task == 'ensemble')}"
    )
    name = row[0].text_input("Name", placeholder=usual).strip() or usual
    epochs = row[1].number_input("Epochs", 1, 1000, DEFAULT_EPOCHS)
    members = row[2].number_input(
        "Ensemble members", 2, 1000, Scale.members, disabled=task == "model"
    )
    with row[3].container(horizontal=True):
        with st.popover("More"):
            seed = st.number_input("Seed", 0, 2**31)
            device = st.selectbox("Device", ("auto", "cpu", "cuda"))
            about = "A GloVe or word2vec text file's path, or a Hugging Face model's name."
            vectors = st.text_input("Word vectors", placeholder="the shipped table", help=about)
        is_pressed = st.button("Start training", type="primary", width="stretch")
    if task != "model":
        runs = f"{members}" if task == "ensemble" else f"{members} + about 35"
        st.caption(f"This trains {runs} models, one on each core at a time.")
    if is_pressed:
        try:
            Corpus.open(corpora[corpus]).train_and_dev()
            start = None if is_fixed else init
            options = Options(kind, epochs, seed, device, _anywhere(vectors), start)
            path = str(corpora[corpus].absolute())
            jobs.start(name, Request(task, path, corpus, options, Scale(members=members)))
            st.rerun()
        except InputError as error:
            show.error(str(error))


def _anywhere(vectors: str) -> str | None:
    """A job runs in another folder, so a file goes by its whole path."""
    if not (vectors := vectors.strip()):
        return None
    path = Path(vectors).expanduser()
    return str(path.absolute()) if path.exists() else vectors
