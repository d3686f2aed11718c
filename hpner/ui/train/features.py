"""The choices that only feature models have."""

from collections.abc import Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hpner.networks.templates import parse_templates
from hpner.training.options import (
    CROSS_VALIDATED,
    DEFAULT_L2,
    PAPERS_L2_VALUES,
    TEMPLATE_SETS,
    TRAINERS,
    template_text,
)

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


def options(model: str, init: str | None, row: Sequence[DeltaGenerator]) -> dict[str, Any]:
    """Ask for a feature model's options. With `init`, it keeps that model's templates and edges."""
    given: dict[str, Any] = {}
    given["trainer"] = row[0].selectbox("Trainer", TRAINERS[model], format_func=_named)
    if model == "feature-crf":
        penalties: list[float | str] = [*PAPERS_L2_VALUES, CROSS_VALIDATED]
        given["l2"] = row[1].selectbox("L2 penalty", penalties, penalties.index(DEFAULT_L2), _named)
    if init:
        return given
    chosen = row[2].selectbox("Templates", TEMPLATE_SETS, format_func=_named)
    with row[3].container(horizontal=True, vertical_alignment="center"):
        with st.popover("Edit"):
            text = st.text_area("Feature templates", template_text(chosen), 320, width=520)
            st.caption(_SYNTAX)
        about = "Each feature also gets weights for pairs of tags. Slower, and seldom better."
        given["rich_edges"] = st.toggle("Rich edges", help=about)
    return given | {"templates": parse_templates(text, "templates")}


def _named(choice: object) -> str:
    return _NAMES.get(str(choice), str(choice))
