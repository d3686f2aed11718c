"""Choosing a model, a text and an aim, and starting the review."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from hpner.evaluation import evaluator
from hpner.evaluation.verifying.prospects import about_large_collections
from hpner.evaluation.verifying.review import DEFAULT_MARKS, Aim, Review, aim_for
from hpner.models import catalog
from hpner.models.model import Loading
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.models.verified_point import Unit
from hpner.ui import controls, state, widgets
from hpner.ui.review import earlier, listing, text_choice
from hpner.workspace import review_starts

_PERCENTS = (1.0, 99.99)
_MOST_MARKS = 10_000
_MODEL = controls.Text("review_model", "")
_TYPES = "review_type"
_PRECISION = controls.Percent("review_precision", 95.0, _PERCENTS)
_OWN_PRECISIONS = controls.PercentByType("review_own_precision", _PERCENTS)
_MARKS = controls.Whole("review_marks", DEFAULT_MARKS, (1, _MOST_MARKS))
_CONFIDENCE = controls.Percent("review_confidence", 90.0, (50.0, 99.9))
_UNITS: dict[str, Unit] = {"Each mention": "mention", "Distinct names": "name"}
_PER = controls.Choice("review_per", _UNITS)
_AT_COSTS = controls.Flag("review_at_costs")
_SHOWS_OWN = controls.Flag("review_more")

_ABOUT = (
    "Get a promise for your own text, which needs no labels. hpner tags it all, you mark a random "
    "sample of the mentions right or wrong, and it finds the thresholds that keep your precision."
)
_ABOUT_MARKS = "For each type. The number is fixed before the first, and one takes a few seconds."
_ABOUT_PER = "Distinct names promises the precision of the list of names, as for a knowledge base."
_ABOUT_CONFIDENCE = "How sure it must be that the precision holds. Higher keeps fewer mentions."


def show() -> None:
    st.markdown(_ABOUT)
    row = st.columns([2, 2.6, 1.7, 1.7, 1.7, 2])
    with row[0]:
        tagger, settings = _choose_model()
    with row[1]:
        types = _choose_types(tagger)
    with row[2]:
        percent = _PRECISION.box("Precision (%)", step=0.5)
    with row[3]:
        marks = _MARKS.box("Marks", step=50, help=_ABOUT_MARKS)
    with row[4]:
        confidence = _CONFIDENCE.box("Confidence (%)", step=1.0, help=_ABOUT_CONFIDENCE)
    row[5].selectbox("Promise it for", _PER.options, help=_ABOUT_PER, **_PER.bound())
    precisions = _precisions(types, percent)
    is_pin = _MODEL.value != tagger.name
    if not is_pin:
        settings = earlier.offer_settings(tagger) or _with_costs(tagger, settings)
    reading = text_choice.show()
    if not types:
        st.info("Choose a type above.")
        return
    aim = aim_for(tagger, precisions, (), marks, round(confidence / 100, 6), _UNITS[_PER.value])
    with widgets.row():
        is_pressed = st.button("Tag it, and start the review", type="primary")
        prospect = about_large_collections(aim)
        (st.caption if prospect.is_within_reach else st.warning)(prospect.words)
    earlier.ask_for_text()  # below the button, which must not move when this goes
    if is_pressed:
        with widgets.explained():
            _start(tagger, settings, aim, reading)


def hand_over(
    model: str, precisions: Mapping[str, float], confidence: float, files: Sequence[UploadedFile]
) -> None:
    """Go to this form from Export, with its model or pin, its aim and its uploads."""
    _fill(model, precisions, confidence)
    earlier.forget()
    _AT_COSTS.set(True)
    text_choice.start_with(files)
    st.switch_page("pages/review.py")


def like(name: str, review: Review) -> None:
    """Return to this form, filled in as for an earlier review."""
    assert review.plan
    aim = review.plan.aim
    _fill(review.tagger, aim.precisions, aim.confidence)
    earlier.choose(name)
    _AT_COSTS.set(False)
    if text_choice.name() != review.text:
        text_choice.clear()
    _MARKS.set(min(aim.marks, _MOST_MARKS))
    _PER.set(next(label for label, unit in _UNITS.items() if unit == aim.per))


def _fill(model: str, precisions: Mapping[str, float], confidence: float) -> None:
    percents = {type_: round(100 * value, 4) for type_, value in precisions.items()}
    usual = next(iter(percents.values()))
    own = {type_: percent for type_, percent in percents.items() if percent != usual}
    _MODEL.set(model)
    controls.Names(_TYPES, list(percents)).set(list(percents))
    _PRECISION.set(usual)
    _CONFIDENCE.set(round(100 * confidence, 4))
    _OWN_PRECISIONS.set(own)
    _SHOWS_OWN.set(bool(own))
    listing.open_review("")


def _choose_model() -> tuple[Tagger, Settings]:
    """Ask for a model or a pin, and give it with its own settings."""
    selection = state.current()
    taggers = {n: t for n, t in catalog.at_hand().taggers.items() if t.abilities.can_tag}
    options = {name: (tagger, tagger.settings) for name, tagger in taggers.items()}
    for pin in selection.pins:
        if pin.model in taggers:
            options[pin.name] = taggers[pin.model], taggers[pin.model].settings_near(pin.settings)
    if _MODEL.value not in options:
        if _MODEL.value:
            widgets.warning(f"There is no model {_MODEL.value} here that tags text.")
        _MODEL.set(next(name for name in (*(selection.models or ()), *options) if name in options))

    def keep_shared_types() -> None:
        known = _types_of(options[_MODEL.value][0])
        chosen = state.current().controls.get(_TYPES, ())
        controls.Names(_TYPES, known).set([type_ for type_ in chosen if type_ in known])

    st.selectbox("Model", list(options), **_MODEL.bound(keep_shared_types))
    return options[_MODEL.value]


def _types_of(tagger: Tagger) -> list[str]:
    return [type_ for type_ in tagger.types if type_ not in tagger.settings.left_out]


def _choose_types(tagger: Tagger) -> list[str]:
    known = _types_of(tagger)
    usual = [type_ for type_ in (state.current().type, "ORG", *known) if type_ in known]
    types = controls.Names(_TYPES, known, [str(type_) for type_ in usual[:1]])
    st.multiselect("Types to promise", known, **types.bound())
    return list(types.value)


def _precisions(types: Sequence[str], usual: float) -> dict[str, float]:
    """Give the precision wanted for each type. Of several, each can have one of its own."""
    percents = dict.fromkeys(types, usual)
    if len(types) > 1:
        look = {"step": 0.5, "placeholder": f"{usual:g}", "width": 220}
        with _SHOWS_OWN.expander("Another precision for a type", type="compact"), widgets.row():
            for type_ in types:
                label = f"Precision on {widgets.literal(type_)} (%)"
                percents[type_] = _OWN_PRECISIONS.box(label, type_, **look) or usual
    return {type_: round(percent / 100, 6) for type_, percent in percents.items()}


def _with_costs(tagger: Tagger, settings: Settings) -> Settings:
    """Offer Trade-off's costs and O bias, if they are set and this is no export."""
    moved = tagger.settings_near(replace(state.current().settings, thresholds={}))
    if tagger.point or not moved.moves_decoding:
        return settings
    label = widgets.literal(f"Tag at Trade-off's settings: {' '.join(moved.tag_options)}")
    return moved if st.checkbox(label, **_AT_COSTS.bound()) else settings


def _start(tagger: Tagger, settings: Settings, aim: Aim, reading: dict[str, Any]) -> None:
    notes: list[str] = []
    with widgets.waiting("Reading your text"):
        texts = text_choice.read(reading, notes.append)
    doing = widgets.literal(f"Tagging {texts.name}")
    bar = st.progress(0.0, doing)
    try:
        if tagger.model.loads_torch(Loading(for_promise=True)):
            evaluator.import_torch()
        request = review_starts.Request(tagger, settings, texts, aim)
        name = review_starts.start(
            request, notes.append, lambda share: bar.progress(share, f"{doing}: {share:.0%}")
        )
    finally:
        bar.empty()
    earlier.forget()
    listing.open_review(name, tuple(notes))
    st.rerun()
