"""The options of training that most users leave alone."""

from collections.abc import Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hpner.models import catalog
from hpner.networks.config import PRESETS
from hpner.system import locations
from hpner.training.options import (
    BEST,
    BEST_BACKBONE,
    BEST_MODEL,
    MOST_TOKENS_TUNED_ON_A_CPU,
    PIECE_LENGTH_RANGE,
    Options,
)
from hpner.ui import controls, fields
from hpner.ui.train import features

_INIT, _BACKBONE = "train_init", "train_backbone"
_SEED = controls.Whole("train_seed", 0, (0, 2**31))
_FINE_TUNING = {"auto": "where it is quick", "yes": "yes", "no": "no"}
_ABOUT_FINE_TUNING = (
    "A member whose backbone is trained too makes the recipe more accurate. It is quick on a GPU, "
    f"or with up to {MOST_TOKENS_TUNED_ON_A_CPU:,} training tokens."
)
_ABOUT_PIECES = (
    "Structure regularization: each pass trains on random pieces of about so many tokens."
)
_ABOUT_MEMBERS = "Trains so many models on resampled sentences, which then vote on each mention."


def ask(choice: str) -> tuple[Options, int | None]:
    """Ask for the options, and for the size of a bootstrap ensemble if one is wanted."""
    is_best = choice == BEST
    model = BEST_MODEL if is_best else choice
    encoder = PRESETS[model].encoder
    row = st.columns(4)
    with row[0]:
        seed = _SEED.box("Seed")
    with row[1]:
        look = {"step": 1.0, "placeholder": "whole sentences", "help": _ABOUT_PIECES}
        piece_length = fields.number("Piece length", "train_pieces", PIECE_LENGTH_RANGE, **look)
    init = members = None
    if not is_best:
        with row[2]:
            init = _choose_start(encoder)
        with row[3]:
            look = {"placeholder": "one model", "help": _ABOUT_MEMBERS}
            members = fields.whole("Bootstrap members", "train_members", (2, 1000), **look)

    if encoder == "features":
        given = features.options(model, init)
    elif init:  # it brings its own vectors
        given = {}
    else:
        places = row[2:] if is_best else st.columns(4, vertical_alignment="bottom")
        given = _embedding(is_best, bool(members), places)
    return Options(model, seed=seed, init=init, piece_length=piece_length, **given), members


def clear_models_own() -> None:
    """Clear the options that suit only the model for which they were chosen."""
    fields.clear(_INIT, _BACKBONE, features.TRAINER)


def word_vectors(name: str) -> str | None:
    """Ask for word vectors, in a field of this name."""
    about = "A GloVe or word2vec text file's path, or a Hugging Face model's name."
    return _absolute(fields.text("Word vectors", name, placeholder="the shipped table", help=about))


def _choose_start(encoder: str) -> str | None:
    presets = {name: tagger.model.preset for name, tagger in catalog.at_hand().taggers.items()}
    alike = [n for n, preset in presets.items() if preset and PRESETS[preset].encoder == encoder]
    return fields.choice("Start from", _INIT, {"": "a new model"} | {n: n for n in alike}) or None


def _embedding(is_best: bool, is_bootstrap: bool, row: Sequence[DeltaGenerator]) -> dict[str, Any]:
    """Ask what turns words into vectors."""
    about = "A Hugging Face encoder's name or folder. More accurate than word vectors, and slower."
    usual = BEST_BACKBONE if is_best else ""
    with row[0]:
        typed = fields.text("Backbone", _BACKBONE, usual, placeholder="none", help=about)
    backbone = _absolute(typed)
    with row[1]:
        if not backbone:
            return {"vectors": word_vectors("train_vectors")}
        return {"backbone": backbone, "fine_tune": _ask_fine_tuning(is_best, is_bootstrap)}


def _ask_fine_tuning(is_best: bool, is_bootstrap: bool) -> bool | None:
    if is_best:
        label, name = "Fine-tuned member", "train_tuned_member"
        chosen = fields.choice(label, name, _FINE_TUNING, help=_ABOUT_FINE_TUNING)
        return None if chosen == "auto" else chosen == "yes"
    if is_bootstrap:  # its members share one backbone
        return None
    about = "It is more accurate, and slow without a GPU."
    return fields.checkbox("Fine-tune the backbone", "train_fine_tune", help=about) or None


def _absolute(source: str) -> str | None:
    """Give a file's whole path, since a job runs in another folder. A name stays as it is."""
    if not source:
        return None
    path = locations.user_path(source)
    return str(path.absolute()) if path.exists() else source
