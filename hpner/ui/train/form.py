"""Choosing what to train."""

from collections.abc import Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hpner.corpus.splits import WHOLE, Corpus
from hpner.models import catalog
from hpner.networks.config import PRESETS
from hpner.system import locations
from hpner.training.options import (
    BEST,
    BEST_BACKBONE,
    BEST_MEMBERS,
    BEST_MODEL,
    DEFAULT_FOR_PYTHON_AND_PAGE,
    MOST_TOKENS_TUNED_ON_A_CPU,
    PIECE_LENGTH_RANGE,
    Options,
    Scale,
)
from hpner.ui import header, widgets
from hpner.ui.train import features
from hpner.workspace import jobs
from hpner.workspace.jobs import Request, Task
from hpner.workspace.names import free_name

_MODELS = {
    DEFAULT_FOR_PYTHON_AND_PAGE: "neural, takes costs; minutes, and no download",
    BEST: "the most accurate; up to an hour without a GPU",
    "feature-crf": "any language; seconds",
    "perceptron": "feature-crf's features, a simpler learner; seconds",
    "crf": "neural, tags word by word, takes no costs",
    "ssvm": "neural, trained by margin, with costs on words",
    "semi-ssvm": "neural, trained by margin, with costs on mentions",
}
_ABOUT_BEST = (
    f"The best recipe is {BEST_MEMBERS} models on a frozen transformer, and may add a fine-tuned "
    "one. The usual transformer is for English, and a 0.5 GB download. The job says how long it "
    "will take."
)
_FINE_TUNING = {"where it is quick": None, "yes": True, "no": False}
_ABOUT_FINE_TUNING = (
    "A member whose backbone is trained too makes the recipe more accurate. It is quick on a GPU, "
    f"or with up to {MOST_TOKENS_TUNED_ON_A_CPU:,} training tokens."
)
_ABOUT_PIECES = (
    "Structure regularization: each pass trains on random pieces of about so many tokens."
)
_ABOUT_MEMBERS = "Trains so many models on resampled sentences, which then vote on each mention."


def show_form() -> None:
    row = st.columns([2, 3.6, 2.4, 1.6], vertical_alignment="bottom")
    corpus, path = header.choose_corpus(row[0], "train")
    labels = {name: f"{name}: {about}" for name, about in _MODELS.items()}
    choice = row[1].selectbox("Model", _MODELS | PRESETS, format_func=lambda n: labels.get(n, n))
    usual = free_name(f"{corpus}-{choice}")
    name = row[2].text_input("Name", placeholder=usual).strip() or usual
    if choice == BEST:
        st.caption(_ABOUT_BEST)
    with widgets.explained():
        can_train = _check_splits(corpus, Corpus.open(path))
        is_pressed = row[3].button(
            "Start training", type="primary", width="stretch", disabled=not can_train
        )
        with st.expander("More options", type="compact"):
            options, members = _options(choice)
        if is_pressed:
            task: Task = "ensemble" if members else "model"
            if choice == BEST:
                task = "best"
            scale = Scale(members=members) if members else Scale()
            jobs.start(name, Request(task, str(path.absolute()), corpus, options, scale))
            st.rerun()


def word_vectors() -> str | None:
    about = "A GloVe or word2vec text file's path, or a Hugging Face model's name."
    return _absolute(st.text_input("Word vectors", placeholder="the shipped table", help=about))


def _check_splits(name: str, corpus: Corpus) -> bool:
    """Say whether a corpus can be trained on, and offer to split one that lacks a split."""
    if not {"train", WHOLE} & corpus.files.keys():
        header.offer_to_split(name, "This corpus has no training split.")
        return False
    if "test" not in corpus.files:
        header.offer_to_split(
            name, "This corpus has no test split, which Export needs for a promise."
        )
    return True


def _options(choice: str) -> tuple[Options, int | None]:
    """Ask for the options, and for the size of a bootstrap ensemble if one is wanted."""
    is_best = choice == BEST
    row = st.columns(5)
    model = BEST_MODEL if is_best else choice
    encoder = PRESETS[model].encoder
    presets = {name: tagger.model.preset for name, tagger in catalog.at_hand().taggers.items()}
    alike = [n for n, preset in presets.items() if preset and PRESETS[preset].encoder == encoder]
    init = members = None
    if not is_best:
        init = row[3].selectbox("Start from", alike, None, placeholder="a new model")
        members = row[4].number_input(
            "Bootstrap members", 2, 1000, None, placeholder="one model", help=_ABOUT_MEMBERS
        )
    seed = row[1].number_input("Seed", 0, 2**31)
    device = row[2].selectbox("Device", ("auto", "cpu", "cuda"))

    row_below = st.columns(5, vertical_alignment="bottom")
    if encoder == "features":
        given = features.options(model, init, row_below[1:])
    else:
        given = {} if init else _embedding(is_best, bool(members), row_below[1:])
    given["piece_length"] = row_below[0].number_input(
        "Piece length",
        PIECE_LENGTH_RANGE[0],
        value=None,
        step=1.0,
        format="%g",
        placeholder="whole sentences",
        help=_ABOUT_PIECES,
    )
    frozen = given | {"fine_tune": None} if is_best else given
    usual = Options(model, init=init, **frozen).epoch_count
    epochs = row[0].number_input("Epochs", 1, 1000, usual, help="Passes over the training text.")
    chosen = None if epochs == usual else epochs  # by default, a fine-tuned member has its own
    return Options(model, chosen, seed, device, init=init, **given), members


def _embedding(is_best: bool, is_bootstrap: bool, row: Sequence[DeltaGenerator]) -> dict[str, Any]:
    """Ask what turns words into vectors. A model to start from would bring its own."""
    about = "A Hugging Face encoder's name or folder. More accurate than word vectors, and slower."
    usual = BEST_BACKBONE if is_best else ""
    backbone = _absolute(row[0].text_input("Backbone", usual, placeholder="none", help=about))
    if backbone and is_best:
        chosen = row[1].selectbox("Fine-tuned member", _FINE_TUNING, help=_ABOUT_FINE_TUNING)
        return {"backbone": backbone, "fine_tune": _FINE_TUNING[chosen]}
    if backbone:
        about = "Trains the backbone itself. It is more accurate, and slow without a GPU."
        is_tuned = not is_bootstrap and row[1].checkbox("Fine-tune it", help=about)
        return {"backbone": backbone, "fine_tune": is_tuned or None}
    with row[1]:
        return {"vectors": word_vectors()}


def _absolute(source: str) -> str | None:
    """Give a file's whole path, since a job runs in another folder. A name stays as it is."""
    source = source.strip()
    if not source:
        return None
    path = locations.user_path(source)
    return str(path.absolute()) if path.exists() else source
