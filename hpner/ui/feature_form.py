"""The choices that only feature models have."""

from typing import Any, NamedTuple

import streamlit as st

from hpner.models.templates import parse_templates
from hpner.workflows.options import (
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


class Choices(NamedTuple):
    """A model that starts from another has that one's templates and edges, and None here."""

    trainer: str
    l2: float | str | None
    templates: str | None
    rich_edges: bool | None

    def options(self) -> dict[str, Any]:
        text = self.templates
        parsed = None if text is None else parse_templates(text, "templates")
        return self._asdict() | {"templates": parsed}


def show(model: str, init: str | None) -> Choices:
    row, is_crf = st.columns(4, vertical_alignment="bottom"), model == "feature-crf"
    trainer = row[0].selectbox("Trainer", TRAINERS[model], format_func=_named)
    penalties: list[float | str] = [*PAPERS_L2_VALUES, CROSS_VALIDATED]
    l2 = row[1].selectbox(
        "L2 penalty", penalties, penalties.index(DEFAULT_L2), _named, disabled=not is_crf
    )
    chosen = row[2].selectbox("Templates", TEMPLATE_SETS, format_func=_named, disabled=bool(init))
    with row[3].container(horizontal=True, vertical_alignment="center"):
        with st.popover("Edit", disabled=bool(init)):
            text = st.text_area("Feature templates", template_text(chosen), 320, width=520)
            st.caption(_SYNTAX)
        about = "Each feature also gets weights for pairs of tags. Slower, and seldom better."
        rich_edges = st.toggle("Rich edges", help=about, disabled=bool(init))
    return Choices(trainer, l2 if is_crf else None, *((None, None) if init else (text, rich_edges)))


def _named(choice: object) -> str:
    return _NAMES.get(str(choice), str(choice))
