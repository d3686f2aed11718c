"""The choices that only feature models have."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from hpner.networks.templates import parse_templates
from hpner.training.options import (
    CROSS_VALIDATED,
    DEFAULT_L2,
    DEFAULT_MEMORY,
    PAPERS_L2_VALUES,
    TEMPLATE_SETS,
    TRAINERS,
    template_text,
)
from hpner.ui import fields, widgets

TRAINER = "train_trainer"
_MEMORY_RANGE = (0.1, 10_000.0)
_ABOUT_MEMORY = "A model that would take more is refused before it trains."
_NAMES = {
    "sgd": "SGD",
    "lbfgs": "L-BFGS",
    CROSS_VALIDATED: "by 4-fold cross-validation",
    "default": "default (words only)",
    "conll2002": "the paper's, for Dutch and Spanish",
    "biomedical": "the paper's, for biomedicine",
}
_SYNTAX = (
    "One template a line. word[-1] is the word before, and shape[0] lower[1] joins two "
    "observations into one feature."
)


def options(model: str, init: str | None) -> dict[str, Any]:
    """Ask for a feature model's options. With `init`, it keeps that model's templates and edges."""
    row = st.columns([1, 1.2, 1, 1.5, 1.5], vertical_alignment="bottom")
    given: dict[str, Any] = {}
    with row[0]:
        given["trainer"] = fields.choice("Trainer", TRAINER, _named(TRAINERS[model]))
    if model == "feature-crf":
        with row[1]:
            penalties = _named([*PAPERS_L2_VALUES, CROSS_VALIDATED])
            l2 = fields.choice("L2 penalty", "train_l2", penalties, str(DEFAULT_L2))
        given["l2"] = l2 if l2 == CROSS_VALIDATED else float(l2)
    with row[2]:
        look = {"step": 1.0, "placeholder": f"{DEFAULT_MEMORY:g}", "help": _ABOUT_MEMORY}
        given["memory"] = fields.number("Memory (GB)", "train_memory", _MEMORY_RANGE, **look)
    if init:
        return given
    with row[3]:
        chosen = fields.choice("Templates", "train_templates", _named(TEMPLATE_SETS))
    with row[4], widgets.row():
        with st.popover("Edit"):
            text = st.text_area("Feature templates", template_text(chosen), 320, width=520)
            st.caption(_SYNTAX)
        about = "Each feature also gets weights for pairs of tags. Slower, and seldom better."
        given["rich_edges"] = fields.checkbox("Rich edges", "train_rich_edges", help=about)
    return given | {"templates": parse_templates(text, "templates")}


def _named(choices: Iterable[object]) -> dict[str, str]:
    return {choice: _NAMES.get(choice, choice) for choice in map(str, choices)}
