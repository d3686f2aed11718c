"""What can be promised, and the download of the tagger that keeps the promise."""

from dataclasses import replace

import streamlit as st

from hpner.figures import promises
from hpner.models import exports, promise_text
from hpner.models.point import Point
from hpner.ui import controls, state, widgets
from hpner.ui.export import advice, aim, texts, wheel
from hpner.ui.export.tuning import Tuned
from hpner.workspace import names

_MOST_TYPES_IN_WORDS = 4
_EACH_TYPE, _THRESHOLDS = controls.Flag("export_each_type"), controls.Flag("export_thresholds")


def show_all(tuned: Tuned) -> None:
    point = tuned.point
    words, buttons = st.columns([3.2, 1], gap="medium")
    with words:
        if tuned.lowered:
            st.info(widgets.literal(promises.about_lowering(tuned.lowered, state.current().wanted)))
        _each_type(point)
        advice.on_failures(tuned)
        advice.on_the_tuning_text(tuned)
    with buttons:
        _downloads(tuned)
        if tuned.tags_raw_text:
            texts.offer_to_verify(tuned)
    if point.promised_types:
        st.caption(widgets.literal(_small_print(point, tuned.tagger.types)))
    with _THRESHOLDS.expander("Thresholds", type="compact"):
        widgets.table("thresholds", promises.thresholds(point), tuned.palette)


def _small_print(point: Point, types: tuple[str, ...]) -> str:
    said = [promise_text.about_others(point, types), promise_text.about_cover(point)]
    others = {t: v for t, v in point.settings.thresholds.items() if t not in point.promises}
    fixed = replace(point.settings, thresholds=others).tag_options
    if fixed:
        said.append(f"It keeps these settings from Trade-off: {' '.join(fixed)}")
    return " ".join(filter(None, said))


def _each_type(point: Point) -> None:
    """Say what is promised of each type. Many types get a summary, with the rest folded away."""
    if len(point.promises) <= _MOST_TYPES_IN_WORDS:
        _in_words(point)
        return
    kept = f"{len(point.promised_types)} of {len(point.promises)} types can be promised"
    listed = f": {', '.join(point.promised_types)}" if point.promised_types else ""
    st.info(widgets.literal(f"{kept}{listed}. The tagger leaves out those that cannot."))
    with _EACH_TYPE.expander("Each type", type="compact"):
        _in_words(point)


def _in_words(point: Point) -> None:
    """Say what is promised of each type. One with no promise may get a button to ask for less."""
    for type_, promise in point.promises.items():
        said = widgets.literal(promise_text.about_type(point, type_))
        if promise.promised:
            st.success(said)
        elif promise.highest:
            label = f"Ask for {promise.highest:.0%} on {widgets.literal(type_)}"
            with advice.beside_a_warning(said):
                st.button(label, on_click=aim.ask_for, args=(point, type_, promise.highest))
        else:
            st.warning(said)


def _downloads(tuned: Tuned) -> None:
    tagger, point = tuned.tagger, tuned.point
    name = names.free_name(f"{tagger.name}-tagger", lambda _: False)
    widgets.download_file(
        "Download the tagger" if tagger.abilities.can_tag else "Download the thresholds",
        f"{name}.zip",
        lambda: exports.zipped(tagger.model, point, name),
        "application/zip",
        key=f"download_{name}",  # so that a click is never passed on to another model
        type="primary",
        width="stretch",
        disabled=not point.promised_types,
    )
    if tagger.abilities.can_tag and point.promised_types:
        given = "notes.txt --text" if tuned.tags_raw_text else "FILE"
        st.markdown(f"Unzip it, and run `hpner tag {name} {given}`")
        wheel.offer(tuned.deployed)
