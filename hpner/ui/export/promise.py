"""What can be promised, and taking it away."""

from dataclasses import replace

import streamlit as st

from hpner.figures import promises
from hpner.models import exports, promise_text
from hpner.models.point import Point
from hpner.ui import show
from hpner.ui.export.tuning import Tuned, ask_for
from hpner.ui.selection import PRECISION_RANGE
from hpner.workspace import names

_MOST_TYPES_IN_WORDS = 4


def show_all(tuned: Tuned) -> None:
    point = tuned.point
    if len(point.promises) > _MOST_TYPES_IN_WORDS:
        kept = f"{len(point.promised_types)} of {len(point.promises)} types can be promised"
        listed = f": {', '.join(point.promised_types)}" if point.promised_types else ""
        st.info(show.literal(f"{kept}{listed}. The tagger leaves out those that cannot."))
        with st.expander("Each type", type="compact"):
            _in_words(point)
    else:
        _in_words(point)
    if warning := promise_text.warning(point):
        st.warning(warning)
    _download(tuned)
    if point.promised_types:
        st.caption(show.literal(_small_print(point, tuned.tagger.types)))
    with st.expander("Thresholds", type="compact"):
        show.table("thresholds", promises.thresholds(point), tuned.palette)


def _small_print(point: Point, types: tuple[str, ...]) -> str:
    said = [promise_text.about_others(point, types), promise_text.about_cover(point)]
    others = {t: v for t, v in point.settings.thresholds.items() if t not in point.promises}
    if fixed := replace(point.settings, thresholds=others).tag_options:
        said.append(f"It keeps these settings from Trade-off: {' '.join(fixed)}")
    return " ".join(filter(None, said))


def _in_words(point: Point) -> None:
    for type_, own in point.promises.items():
        words = show.literal(promise_text.about_type(point, type_))
        with st.container(horizontal=True, vertical_alignment="center"):
            (st.success if own.promised else st.warning)(words)
            if own.highest and (percent := round(100 * own.highest, 1)) >= PRECISION_RANGE[0]:
                st.button(
                    f"Ask for {percent:g}% on {show.literal(type_)}",
                    on_click=ask_for,
                    args=(type_, percent),
                    kwargs={"is_only": len(point.promises) == 1},
                )


def _download(tuned: Tuned) -> None:
    tagger, point, _ = tuned
    name = names.free_name(f"{tagger.name}-tagger", lambda _: False)
    can_tag = tagger.abilities.can_tag
    with st.container(horizontal=True, vertical_alignment="center"):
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
