"""A view of each paper's results."""

from collections.abc import Container

import streamlit as st

from hpner.figures import papers, regularization, render
from hpner.figures.palette import Palette
from hpner.papers.high_precision import paper
from hpner.papers.storage import results as stored
from hpner.papers.storage.results import Curves, Results
from hpner.ui import charts, state, widgets

_MOST_CORPORA = 3


def high_precision() -> None:
    listed = stored.listed()
    _check_results(listed)
    left, right = st.columns([1, 3])
    bound = state.bound("results", value=state.current().results or next(iter(listed)))
    name = left.selectbox("Results", list(listed), **bound)
    results = stored.read_results(listed[name], Results)
    shown = right.multiselect("Methods in Figure 2", papers.methods(results), paper.METHODS)
    palette = Palette.of(papers.targets(results), papers.methods(results))
    st.caption(
        "The paper says that an SSVM, a tagger trained with a high cost on false mentions, keeps "
        "more recall at high precision than a CRF with a threshold. Up and right is better, "
        "and a method that never reaches 90 on dev has no point."
    )
    st.html(render.answer(papers.finding(results)))

    widgets.heading("Figure 2: for each precision from 90 to 100, the setting that dev chooses")
    legend = render.legend_of_names(shown, palette)
    charts.show("papers", papers.figure_2(results, shown, palette), legend)
    widgets.download("Download the points", "figure-2", lambda: papers.figure_2_points(results))

    st.caption(widgets.literal(papers.setup(results)))

    claims, untuned, lengths, costs = st.tabs(
        ["The paper's claims", "Table 1: untuned", "Table 2: recall by length", "Every fine-tune"]
    )
    with claims:
        st.caption("On test. Intervals resample the documents, and leave out the luck of the seed.")
        widgets.table("claims", papers.claims(results), palette)
    with untuned:
        widgets.table("table-1", papers.table_1(results), palette)
    with lengths:
        st.caption(
            "Each method's nearest setting at or above one precision on test. Shares are each "
            "length's part of the gold."
        )
        widgets.table("table-2", papers.table_2(results), palette)
    with costs:
        st.caption("The paper's fine-tunes, beside one model that has learnt all costs.")
        widgets.table("costs", papers.costs(results), palette)


def structure_regularization() -> None:
    listed = stored.listed_curves()
    _check_results(listed)
    asked = state.current().results
    left, right = st.columns([3, 1], vertical_alignment="bottom")
    first = [asked] if asked else list(listed)[:_MOST_CORPORA]
    names = left.multiselect("Results", list(listed), first, max_selections=_MOST_CORPORA)
    about = "Each feature also gets weights for pairs of tags."
    rich_edges = right.toggle("Rich edge features, as in the paper", True, help=about)
    if not names:
        st.info("Choose some results above.")
        return
    shown = {name: stored.read_results(listed[name], Curves) for name in names}
    st.caption(
        "The paper says that training on random pieces of sentences is both more accurate and "
        "faster. Dev chose each method's piece length."
    )
    st.html(render.answer(regularization.finding(shown)))
    for family in regularization.FAMILIES:
        widgets.heading(f"Figure 2, {family}: F1 by pass and by seconds of training")
        palette = Palette.of([], regularization.methods(family))
        figures = regularization.figure_2(shown, family, rich_edges, palette)
        legend = render.legend_of_names(palette.places, palette)
        charts.show(f"curves {family} across-{len(shown)}", figures, legend)
    widgets.download("Download the points", "curves", lambda: regularization.points(shown))
    for name, results in shown.items():
        st.caption(widgets.literal(regularization.setup(name, results)))

    widgets.heading("What pieces change")
    st.caption(
        "On test, with 95% intervals over seeds. Times are those with pieces over those without: "
        "for a pass, and to come within half a point of the lower of the two final F1s."
    )
    widgets.table("effects", regularization.effects(shown), Palette.of([], []))


def _check_results(listed: Container[str]) -> None:
    name = state.current().results
    if name and name not in listed:
        widgets.warning(f"There are no results named {name} here.")
        state.change(results=None)
    state.write_address("papers")
