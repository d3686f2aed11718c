"""Choosing what to train, and starting it."""

from dataclasses import replace

import streamlit as st

from hpner.corpus.splits import WHOLE, Corpus
from hpner.networks.config import PRESETS
from hpner.training import gpu
from hpner.training.options import BEST, BEST_MEMBERS, DEFAULT_FOR_THE_PAGE, Options, Scale
from hpner.ui import controls, corrections, fields, header, widgets
from hpner.ui.train import more_options
from hpner.workspace import jobs
from hpner.workspace.jobs import Request, Task
from hpner.workspace.names import free_name

_MODELS = {
    DEFAULT_FOR_THE_PAGE: "neural, takes costs; minutes, no download",
    BEST: "the most accurate; up to an hour without a GPU",
    "feature-crf": "any language; seconds",
    "perceptron": "like feature-crf, but simpler; seconds",
    "crf": "neural, tags word by word, takes no costs",
    "ssvm": "neural, trained by margin; costs on words",
    "semi-ssvm": "neural, trained by margin; costs on mentions",
}
_ABOUT_BEST = (
    f"The best recipe is {BEST_MEMBERS} models on a frozen transformer, and may add a fine-tuned "
    "one. The usual transformer is for English, and a 0.5 GB download. The job says how long it "
    "will take."
)
_NAME = "train_name"
_MORE = controls.Flag("train_more")


def show_form() -> None:
    row = st.columns([1.9, 4.5, 2.1, 1.5, 1.4, 1.5], vertical_alignment="bottom")
    corpus, path = header.choose_corpus(row[0])
    with row[1]:
        choice = _choose_model()
    with row[2]:
        usual = free_name(f"{corpus}-{choice}")
        name = fields.text("Name", _NAME, placeholder=usual) or usual
    with row[4]:
        device = _choose_device()
    if choice == BEST:
        st.caption(_ABOUT_BEST)
    with widgets.explained():
        can_train = _check_splits(corpus, Corpus.open(path))
        is_pressed = row[5].button(
            "Start training", type="primary", width="stretch", disabled=not can_train
        )
        corrected = corrections.choose_for_training(path)
        with _MORE.expander("More options", type="compact"):
            options, members = more_options.ask(choice)
        with row[3]:
            options = replace(options, epochs=_ask_epochs(options, choice), device=device)
        if is_pressed:
            task: Task = "ensemble" if members else "model"
            if choice == BEST:
                task = "best"
            scale = Scale(members=members) if members else Scale()
            _start(name, Request(task, str(path.absolute()), corpus, options, scale, corrected))


def _start(name: str, request: Request) -> None:
    with widgets.waiting("Starting"):
        started = jobs.start(name, request)
    if started != name:
        st.info(widgets.literal(f"{started} is already training with these choices."))
        return
    fields.clear(_NAME)
    _MORE.set(False)  # to make room for the chart
    st.rerun()


def _choose_model() -> str:
    labels = {name: f"{name}: {about}" for name, about in _MODELS.items()}
    labels |= {name: name for name in PRESETS if name not in labels}
    return fields.choice("Model", "train_model", labels, then=more_options.clear_models_own)


def _choose_device() -> str:
    with widgets.waiting("Looking for a GPU"):
        has_gpu = gpu.is_usable()
    if has_gpu:
        devices = {"auto": "Automatic", "cuda": "GPU", "cpu": "CPU"}
        about = "Automatic takes the GPU for a neural model, and the CPU for a feature model."
    else:
        devices = {"auto": "CPU"}
        about = "This machine has no GPU that torch can use."
    return fields.choice("Device", "train_device", devices, help=about)


def _ask_epochs(options: Options, choice: str) -> int | None:
    """Ask for the epochs. None leaves each model its own default, as the best recipe's differ."""
    frozen = replace(options, fine_tune=None) if choice == BEST else options
    control = controls.Whole("train_epochs", frozen.epoch_count, (1, 1000))
    epochs = control.box("Epochs", help="Passes over the training text.")
    return None if epochs == control.default else epochs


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
