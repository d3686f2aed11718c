"""Tuning a model to a precision, and taking the result away."""

from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from hpner.analysis.pairing import Labelled
from hpner.corpus.sentences import Sentence
from hpner.corpus.text import split_text
from hpner.errors import InputError
from hpner.figures import census, promises
from hpner.figures.palette import Palette
from hpner.store.points import Point
from hpner.ui import bench as benches
from hpner.ui import controls, show, state
from hpner.ui.selection import PRECISION_RANGE
from hpner.workflows import exporting, names, promise_text, running, tuning, workspace
from hpner.workflows.points import evaluate, tag_options
from hpner.workflows.sources import Model
from hpner.workflows.splits import splits

_HIGHEST_PERCENT = 100 * tuning.PRECISION_RANGE[1]
_MOST_TRIED_SENTENCES = 200


class Tuned(NamedTuple):
    model: Model
    point: Point
    palette: Palette

    def tag(self, sentences: list[Sentence]) -> list[Sentence]:
        """Of one text."""
        document = [replace(sentence, document=0) for sentence in sentences]
        return list(running.tagger(self.model).tag_sentences(document, self.point.settings))


def tuned() -> Tuned | None:
    """From the test split, since dev chose the model and its costs."""
    row = st.columns([2, 2.5, 4, 1.5])
    corpus, path = controls.corpus("export", row[0])
    bench, selection, faults = benches.settle(state.current(), splits(path), workspace.models()[0])
    state.keep(selection)
    for fault in faults:
        show.warning(fault)
    if not (fresh := [name for name in bench.splits if name != "dev"]):
        st.info(
            "A promise needs labelled text that chose nothing, and this corpus has no test split."
        )
        st.page_link("pages/data.py", label="Add a labelled file as a corpus of its own")
        return None
    split, pins = bench.splits[fresh[0]], {pin.name: pin for pin in bench.pins}
    listed = bench.covering(dict.fromkeys([*(selection.models or ()), *bench.usable]), split.name)
    listed += [name for name, pin in pins.items() if bench.covering([pin.model], split.name)]
    if not (name := row[1].selectbox("Model or pin", listed)):
        return None
    model = bench.models[pins[name].model if name in pins else name]
    first = [selection.type] if selection.type in model.types else list(model.types)
    types = row[2].multiselect("Types to promise", model.types, first)
    confidence = row[3].number_input(
        "Confidence (%)", 50.0, 99.9, 100 * tuning.DEFAULT_CONFIDENCE, 1.0, "%g"
    )
    if not types:
        st.info("Choose a type above.")
        return None
    with st.container(horizontal=True):
        aim = tuning.Aim({type_: _wanted(type_) for type_ in types}, round(confidence / 100, 6))
    with st.spinner(f"Tagging {split.name}"):
        outcome = evaluate(
            name, model, split, pins[name].settings if name in pins else selection.settings
        )
    gold, seen = (
        Labelled(f"{corpus} {split.name}", split.sentences),
        model.seen or split.corpus_seen,
    )
    point = tuning.tune(model.name, outcome.decoded.mentions, outcome.settings, gold, aim, seen)
    if model.seen is None:  # the corpus's training text is only a guess at this model's
        point = replace(
            point,
            evidence=replace(
                point.evidence, is_dev=False, trained_on=point.evidence.trained_on or None
            ),
        )
    if selection.split == split.name:
        st.info(
            f"The other pages are showing {split.name}, on which this tunes. If you chose the "
            "model or its costs there, the promise flatters them; tune on a fresh labelled file."
        )
    return Tuned(model, point, bench.palette)


def show_promise(tuned: Tuned) -> None:
    model, point, palette = tuned
    for type_, own in point.promises.items():
        words = show.literal(promise_text.about_type(type_, own, point.evidence.documents))
        (st.success if own.promised else st.warning)(words)
        if own.highest and 100 * own.highest >= PRECISION_RANGE[0]:
            percent, key = round(100 * own.highest, 1), _key(type_)
            label = f"Ask for {percent:g}% on {show.literal(type_)}"
            st.button(label, on_click=st.session_state.update, args=({key: percent},))
    if warning := promise_text.warning(point):
        st.warning(warning)
    others = {t: v for t, v in point.settings.thresholds.items() if t not in point.promises}
    fixed = " ".join(tag_options(replace(point.settings, thresholds=others)))
    kept = f" It keeps these settings from Trade-off: {fixed}" * bool(fixed)
    st.caption(show.literal(promise_text.about_cover(point) + kept))
    name, source = (
        names.free_name(f"{model.name}-tagger", lambda _: False),
        getattr(model, "source", None),
    )
    show.table("thresholds", promises.thresholds(point), palette)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the tagger" if source else "Download the thresholds",
            lambda: exporting.zipped(source, point, name),
            f"{name}.zip",
            "application/zip",
            on_click="ignore",
            type="primary",
            disabled=not any(own.promised for own in point.promises.values()),
        )
        if source:
            st.markdown(f"Unzip it, and run `hpner tag {name} notes.txt --text`")


def try_it(tuned: Tuned) -> None:
    st.subheader("Try it", anchor=False)
    text = st.text_area("Your text", placeholder="Paste some, and press Ctrl+Enter", height=130)
    if not (sentences := [sentence for _, sentence in split_text(text)]):
        return
    try:
        if len(sentences) > _MOST_TRIED_SENTENCES:
            raise InputError(
                f"This box takes {_MOST_TRIED_SENTENCES} sentences; audit a longer text."
            )
        st.html(census.marked(tuned.tag(sentences), tuned.palette))
    except InputError as error:
        show.error(str(error))


def _key(type_: str) -> str:
    return f"wanted_{type_}"


def _wanted(type_: str) -> float:
    st.session_state.setdefault(_key(type_), min(state.current().precision, _HIGHEST_PERCENT))
    label = f"Precision on {show.literal(type_)} (%)"
    limits = PRECISION_RANGE[0], _HIGHEST_PERCENT
    percent: float = st.number_input(
        label, *limits, step=0.5, format="%g", key=_key(type_), width=220
    )
    return round(percent / 100, 6)
