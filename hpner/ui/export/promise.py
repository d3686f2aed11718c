"""What can be promised, and the download of the tagger that keeps the promise."""

from dataclasses import replace

import streamlit as st

from hpner.figures import promises
from hpner.models import exports, promise_text
from hpner.models.point import Point
from hpner.ui import widgets
from hpner.ui.export.tuning import Tuned, ask_for
from hpner.ui.selection import PRECISION_RANGE
from hpner.workspace import names

_MOST_TYPES_IN_WORDS = 4


def show_all(tuned: Tuned) -> None:
    point = tuned.point
    if len(point.promises) > _MOST_TYPES_IN_WORDS:
        kept = f"{len(point.promised_types)} of {len(point.promises)} types can be promised"
        listed = f": {', '.join(point.promised_types)}" if point.promised_types else ""
        st.info(widgets.literal(f"{kept}{listed}. The tagger leaves out those that cannot."))
        with st.expander("Each type", type="compact"):
            _in_words(point)
    else:
        _in_words(point)
    warning = promise_text.warning(point)
    if warning:
        st.warning(warning)
    _download(tuned)
    if point.promised_types:
        st.caption(widgets.literal(_small_print(point, tuned.tagger.types)))
    with st.expander("Thresholds", type="compact"):
        widgets.table("thresholds", promises.thresholds(point), tuned.palette)


def _small_print(point: Point, types: tuple[str, ...]) -> str:
    said = [promise_text.about_others(point, types), promise_text.about_cover(point)]
    others = {t: v for t, v in point.settings.thresholds.items() if t not in point.promises}
    fixed = replace(point.settings, thresholds=others).tag_options
    if fixed:
        said.append(f"It keeps these settings from Trade-off: {' '.join(fixed)}")
    return " ".join(filter(None, said))


def _in_words(point: Point) -> None:
    """Say what is promised of each type. One with no promise may get a button to ask for less."""
    for type_, promise in point.promises.items():
        with widgets.row():
            say = st.success if promise.promised else st.warning
            say(widgets.literal(promise_text.about_type(point, type_)))
            percent = round(100 * (promise.highest or 0), 1)
            if percent >= PRECISION_RANGE[0]:
                label = f"Ask for {percent:g}% on {widgets.literal(type_)}"
                st.button(label, on_click=ask_for, args=(point, type_, percent))


def _download(tuned: Tuned) -> None:
    tagger, point, _ = tuned
    name = names.free_name(f"{tagger.name}-tagger", lambda _: False)
    can_tag = tagger.abilities.can_tag
    with widgets.row():
        st.download_button(
            "Download the tagger" if can_tag else "Download the thresholds",
            lambda: exports.zipped(tagger.model, point, name),
            f"{name}.zip",
            "application/zip",
            on_click="rerun",  # so that the page says if the model has gone
            type="primary",
            disabled=not point.promised_types,
        )
        if can_tag and point.promised_types:
            st.markdown(f"Unzip it, and run `hpner tag {name} notes.txt --text`")
