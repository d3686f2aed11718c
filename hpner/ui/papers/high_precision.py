"""A view of one set of results of the high-precision paper."""

import streamlit as st

from hpner.figures import claims, papers, render
from hpner.figures.palette import Palette
from hpner.papers.high_precision import paper
from hpner.papers.storage import results as stored
from hpner.papers.storage.results import Results
from hpner.ui import charts, controls, state, widgets
from hpner.ui.papers import removing

_TABS = controls.Choice(
    "paper_tab",
    ["The paper's claims", "Table 1: untuned", "Table 2: recall by length", "Every fine-tune"],
)
_ABOUT_FIGURE = (
    "An SSVM is a tagger trained with a high cost on false mentions. Up and right is better, and a "
    "method that never reaches 90 on dev has no point."
)


def show() -> None:
    listed = stored.listed()
    name = state.current().results
    if name and name not in listed:
        widgets.warning(f"There are no results named {name} here.")
        state.change(results=None)
    name = state.current().results or next(iter(listed))
    row = widgets.row("bottom")
    row.selectbox("Results", list(listed), width=240, **state.bound("results", value=name))
    place_of_methods = row.container()
    with row:
        removing.menu(listed, [name], _forget)  # before the reading, so damaged ones can go too

    results = stored.read_results(listed[name], Results)
    methods = controls.Names("paper_method", papers.methods(results), paper.METHODS)
    place_of_methods.multiselect("Methods in Figure 2", methods.options, **methods.bound())
    palette = Palette.of(papers.targets(results), methods.options)
    st.html(render.answer(claims.main_sentence(results), claims.main_finding(results)))

    widgets.heading("Figure 2: for each precision from 90 to 100, the setting that dev chooses")
    legend = render.legend_of_names(methods.value, palette)
    charts.show("papers", papers.figure_2(results, methods.value, palette), legend)
    widgets.download("Download the points", "figure-2", lambda: papers.figure_2_points(results))
    st.caption(widgets.literal(f"{_ABOUT_FIGURE} {papers.setup(results)}"))
    _tables(results, palette)


def _forget(name: str) -> None:
    if state.current().results == name:
        state.change(results=None)


def _tables(results: Results, palette: Palette) -> None:
    each_claim, untuned, lengths, costs = _TABS.tabs()
    with each_claim:
        st.html(render.answer("The paper's other claims", "", claims.other_sentences(results)))
        st.caption(claims.RULE)
        widgets.table("claims", claims.table(results), palette)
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
