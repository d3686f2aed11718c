"""Choosing what to train."""

from pathlib import Path
from typing import Any

import streamlit as st

from hpner.corpus.folders import Corpus
from hpner.errors import InputError
from hpner.models.config import PRESETS
from hpner.ui import controls, feature_form, show
from hpner.workflows import jobs, workspace
from hpner.workflows.jobs import Request, Task
from hpner.workflows.names import free_name
from hpner.workflows.options import (
    BEST_BACKBONE,
    BEST_MEMBERS,
    BEST_MODEL,
    CURVE_SEEDS,
    PIECE_LENGTH_RANGE,
    TRAINERS,
    Options,
    Scale,
)

_TASKS: dict[Task, str] = {
    "model": "One model",
    "best": "The best recipe",
    "ensemble": "A bootstrap ensemble",
    "experiments": "The high-precision paper's experiments",
    "curves": "The structure regularization paper's",
}
_USUAL_MODELS = {"model": BEST_MODEL, "best": BEST_MODEL, "curves": "feature-crf"}
_MODEL_HELP = (
    "feature-crf and perceptron train in seconds, in any language. The others are neural, and take "
    "minutes. semi-crf is the most accurate. Like the paper's ssvm and semi-ssvm, and unlike its "
    "crf, it takes costs, which you can drag afterwards."
)
_PIECE_HELP = "Structure regularization: each pass trains on random pieces of about so many tokens."


def show_form() -> None:
    models, row = workspace.trained(), st.columns(4)
    corpus, path = controls.corpus("train", row[0])
    task = row[1].selectbox("Train", _TASKS, format_func=_TASKS.__getitem__)
    is_fixed = task in (*jobs.PAPER_TASKS, "best")
    first = list(PRESETS).index(_USUAL_MODELS.get(task, "crf"))
    kind = row[2].selectbox(
        "Model", PRESETS, first, key=f"model_{task}", help=_MODEL_HELP, disabled=is_fixed
    )
    alike = [n for n, m in models.items() if m.card.network.preset.encoder == PRESETS[kind].encoder]
    init = row[3].selectbox("Start from", alike, None, placeholder="a new model", disabled=is_fixed)
    init = None if is_fixed else init
    features = feature_form.show(kind, init) if kind in TRAINERS and not is_fixed else None

    row = st.columns(4, vertical_alignment="bottom")
    usual = free_name(f"{corpus}-{task if is_fixed else kind}{'-bootstrap' * (task == 'ensemble')}")
    name = row[0].text_input("Name", placeholder=usual).strip() or usual
    can_cut = not is_fixed and not (features and features.trainer == "lbfgs")
    look: dict[str, Any] = {"placeholder": "whole sentences", "help": _PIECE_HELP, "format": "%g"}
    piece_length = row[2].number_input(
        "Piece length", PIECE_LENGTH_RANGE[0], None, None, 1.0, disabled=not can_cut, **look
    )
    with row[3].container(horizontal=True):
        with st.popover("More"):
            seed = st.number_input("Seed", 0, 2**31)
            device = st.selectbox("Device", ("auto", "cpu", "cuda"))
            start = {} if kind in TRAINERS else _start(task, init)
        is_pressed = st.button("Start training", type="primary", width="stretch")
    usual_options = {"trainer": features.trainer} if features else start
    epochs = row[1].number_input(
        "Epochs", 1, 1000, Options(kind, init=init, **usual_options).passes
    )
    scale = _scale(task)
    if is_pressed:
        try:
            Corpus.open(path).train_and_dev()
            more = features.options() if features else start
            more["piece_length"] = piece_length if can_cut else None
            options = Options(kind, epochs, seed, device, init=init, **more)
            jobs.start(name, Request(task, str(path.absolute()), corpus, options, scale))
            st.rerun()
        except InputError as error:
            show.error(str(error))


def _start(task: Task, init: str | None) -> dict[str, Any]:
    """What turns words into vectors. A model to start from brings its own."""
    if init:
        return {}
    backbone = None
    if task not in jobs.PAPER_TASKS:
        about = (
            "A Hugging Face encoder's name or folder. More accurate than word vectors, and slower."
        )
        usual = BEST_BACKBONE if task == "best" else ""
        backbone = _anywhere(st.text_input("Backbone", usual, placeholder="none", help=about))
    if backbone:
        is_tuned = task != "ensemble" and st.checkbox(
            "Fine-tune it", help="Trains the backbone too. Best on a GPU."
        )
        return {"backbone": backbone, "fine_tune": is_tuned or None}
    about = "A GloVe or word2vec text file's path, or a Hugging Face model's name."
    vectors = st.text_input("Word vectors", placeholder="the shipped table", help=about)
    return {"vectors": _anywhere(vectors)}


def _scale(task: Task) -> Scale:
    if task == "best":
        st.caption(
            f"An ensemble of {BEST_MEMBERS} on a transformer, which you can change under More. The "
            "usual one is for English and a 0.5 GB download, and a slow core reads about 7,000 "
            "words a minute."
        )
    if task in ("model", "best"):
        return Scale()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if task == "curves":
            scale = Scale(seeds=st.number_input("Seeds", 2, 100, CURVE_SEEDS, width=180))
            runs = f"12 × {scale.seeds} + 20"
        else:
            members = st.number_input("Ensemble members", 2, 1000, Scale.members, width=180)
            scale, runs = Scale(members=members), f"{members}{' + about 35' * (task != 'ensemble')}"
        st.caption(f"This trains {runs} models, one on each core at a time.")
    return scale


def _anywhere(vectors: str) -> str | None:
    """A job runs in another folder, so a file goes by its whole path."""
    if not (vectors := vectors.strip()):
        return None
    path = Path(vectors).expanduser()
    return str(path.absolute()) if path.exists() else vectors
