"""The top of the Export page, which tunes the chosen model to the chosen precision."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from hpner.corpus.corrections.copies import refuse_marked
from hpner.evaluation.promises.offers import tune_with_offers
from hpner.figures.palette import Palette
from hpner.models import catalog
from hpner.models.point import Point
from hpner.models.tagger import Tagger
from hpner.ui import corrections, header, notes, resolving, state, widgets
from hpner.ui.corpus_view import EVALUATOR
from hpner.ui.export import aim, choices


class Tuned(NamedTuple):
    """A tagger, and the operating point that the page has just tuned for it on `split`.

    `lowered` has the precision of each type for which the default could not be promised.
    """

    name: str  # of the model or the pin
    tagger: Tagger
    point: Point
    palette: Palette
    split: str
    lowered: Mapping[str, float]

    @property
    def deployed(self) -> Tagger:
        """The tagger as its download will run."""
        return replace(self.tagger, point=self.point)

    @property
    def tags_raw_text(self) -> bool:
        """Whether it tags plain text. Predictions do not, nor a model that needs more columns."""
        return not {"raw text", "rebuilt text"}.isdisjoint(self.point.evidence.forms)


def choose_and_tune() -> Tuned | None:
    """Show the choices, and tune on the test split, since dev chose the model and its costs."""
    row = st.columns([2, 2.4, 3.2, 1.6, 1.6])
    below_row, messages = st.container(), st.container()
    corpus, path = header.choose_corpus(row[0])
    with messages, widgets.waiting("Reading the corpus"):
        taggers = catalog.at_hand().taggers
        view, selection, faults = resolving.resolve(state.current(), path, taggers)
    state.keep(selection)
    for fault in faults:
        widgets.warning(fault)
    with messages:
        corrections.say_they_are_unused(path)
    split = next((split for split in view.splits.values() if split.name != "dev"), None)
    if not split:
        header.offer_to_split(corpus, "A promise needs a test split, and this corpus has none.")
        widgets.page_button("review", "Verify a model on your own text instead")
        return None
    if selection.models is None and not view.pins:
        notes.no_model()
        return None
    with row[1]:
        name = choices.model(view, split)
    if not name:
        return None
    pin = next((pin for pin in view.pins if pin.name == name), None)
    tagger = view.taggers[pin.model if pin else name]
    with row[2]:
        types = choices.types(tagger, view)
    with row[4]:
        aim.confidence_box()

    wanted = aim.chosen(tagger, types)._replace(chosen_among=choices.chosen_among(view, split))
    lowered: Mapping[str, float] = {}
    try:
        if not types:
            st.info("Choose a type above.")
            return None
        with messages, widgets.waiting(f"Tuning on {split.name}"):
            refuse_marked(f"{corpus} {split.name}", split.corpus.files[split.file])
            settings = pin.settings if pin else selection.settings
            measurement = EVALUATOR.measure(tagger, split, settings, f"{corpus} {split.name}")
            may_lower = aim.left_at_default(types)
            point, lowered = tune_with_offers(measurement, wanted, may_lower, aim.LEAST_PRECISION)
    finally:  # the boxes show what tuning found, and stay if it fails
        with row[3]:
            aim.precision_box(types, lowered)
        with below_row:
            aim.further_controls(tagger, types, lowered)
    return Tuned(name, tagger, point, view.palette, split.name, lowered)
