"""What a finished review promises, and its downloads."""

import streamlit as st

from hpner.evaluation.verifying import results
from hpner.evaluation.verifying.review import Review
from hpner.evaluation.verifying.tables import Tables, marks_csv
from hpner.figures import render
from hpner.figures.palette import Palette
from hpner.figures.reviews import first_kept
from hpner.models import exports, promise_text, verified_text
from hpner.models.verified_point import VerifiedPoint
from hpner.ui import widgets
from hpner.ui.review import form
from hpner.workspace import names, reviews

_ROWS_SHOWN = 10
_PREVIEW = "review_preview"
_ABOUT_AUDITS = (
    "An audit does not record its tagger, so it gives no thresholds. Start a review for those."
)


def show(name: str, review: Review) -> None:
    if not review.plan:
        st.success(results.about_audit(review))
        st.caption(_ABOUT_AUDITS)
        _download_marks(name, review)
        return
    point = reviews.conclude(review)
    for type_, verdict in point.promises.items():
        say = st.success if verdict.kept else st.warning
        say(widgets.literal(verified_text.about_type(point, type_)))
    if not point.promised_types:
        with widgets.row():
            about = "On the same text, the marks that you have made are taken over."
            st.button(
                "Start a review with another aim",
                help=about,
                on_click=form.like,
                args=(name, review),
            )
            _download_marks(name, review)
        return
    warning = verified_text.warning(point)
    if warning:
        st.warning(warning)
    _downloads(name, review, point)
    _small_print(name, point)
    _preview(name, review, point)


def _tables(name: str, review: Review, point: VerifiedPoint) -> Tables:
    return Tables(review, reviews.found_in(name), point)


def _preview(name: str, review: Review, point: VerifiedPoint) -> None:
    """Show the start of what is kept. It is made once, since it reads all the mentions."""
    if st.session_state.get(_PREVIEW, [None])[0] != (name, point):
        with widgets.waiting("Listing what is kept"):
            kept = first_kept(_tables(name, review, point), _ROWS_SHOWN)
        st.session_state[_PREVIEW] = (name, point), kept
    widgets.heading("The commonest names" if point.per == "name" else "The first mentions")
    st.html(render.as_html(st.session_state[_PREVIEW][1], Palette.of(point.promises, [])))


def _downloads(name: str, review: Review, point: VerifiedPoint) -> None:
    folder = names.free_name(f"{review.tagger}-verified", lambda _: False)
    with widgets.row():
        widgets.download_file(
            "Download the tagger",
            f"{folder}.zip",
            lambda: exports.zipped(reviews.model_of(name), point, folder),
            "application/zip",
            type="primary",
        )
        if point.per == "name":
            widgets.download_file(
                "Download the names",
                f"{name}-names.csv",
                lambda: _tables(name, review, point).names_csv(),
                "text/csv",
            )
        widgets.download_file(
            "Download the kept mentions",
            f"{name}-mentions.csv",
            lambda: _tables(name, review, point).mentions_csv(),
            "text/csv",
        )
        _download_marks(name, review)


def _small_print(name: str, point: VerifiedPoint) -> None:
    st.caption(widgets.literal(verified_text.about_cover(point)))
    with widgets.explained():
        others = promise_text.about_others(point, reviews.model_of(name).abilities.types)
        if others:
            st.caption(widgets.literal(others))


def _download_marks(name: str, review: Review) -> None:
    widgets.download_file(
        "Download the marks", f"{name}-marks.csv", lambda: marks_csv(review), "text/csv"
    )
