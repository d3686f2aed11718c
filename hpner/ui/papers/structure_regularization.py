"""A view of some sets of results of the structure regularization paper, side by side."""

import streamlit as st

from hpner.figures import regularization, render
from hpner.figures.palette import Palette
from hpner.papers.storage import results as stored
from hpner.papers.storage.results import Curves
from hpner.ui import charts, controls, state, widgets
from hpner.ui.papers import removing

_MOST_CORPORA = 3
_RICH_EDGES = controls.Flag("rich_edges", default=True)
_ABOUT_EDGES = "Each feature also gets weights for pairs of tags."


def show() -> None:
    listed = stored.listed_curves()
    chosen = controls.Names("curves", listed, list(listed)[:_MOST_CORPORA])
    names = _in_view(chosen)

    def forget(removed: str) -> None:
        chosen.set([name for name in names if name != removed] or chosen.default)

    with widgets.row("bottom"):
        st.multiselect("Results", chosen.options, max_selections=_MOST_CORPORA, **chosen.bound())
        st.toggle("Rich edge features, as in the paper", help=_ABOUT_EDGES, **_RICH_EDGES.bound())
        removing.menu(listed, names, forget)
    if not names:
        st.info("Choose some results above.")
        return
    shown = {name: stored.read_results(listed[name], Curves) for name in names}
    st.html(render.answer(*regularization.on_accuracy(shown)))
    st.html(render.answer(*regularization.on_speed(shown)))
    for family in regularization.FAMILIES:
        widgets.heading(f"Figure 2, {family}: F1 by pass and by seconds of training")
        palette = Palette.of([], regularization.methods(family))
        figures = regularization.figure_2(shown, family, _RICH_EDGES.value, palette)
        legend = render.legend_of_names(palette.places, palette)
        charts.show(f"curves {family} across-{len(shown)}", figures, legend)
    widgets.download("Download the points", "curves", lambda: regularization.points(shown))
    for name, results in shown.items():
        st.caption(widgets.literal(regularization.setup(name, results)))

    widgets.heading("What pieces change")
    st.caption(
        "Dev chose each method's piece length. Figures are on test, with 95% intervals over seeds. "
        "Times are those with pieces over those without: for a pass, and to come within half a "
        "point of the lower of the two final F1s."
    )
    widgets.table("effects", regularization.effects(shown), Palette.of([], []))


def _in_view(chosen: controls.Names) -> tuple[str, ...]:
    """Give the results to show. Those that a finished job or a link asks for are shown alone."""
    asked = state.current().results
    if asked:
        state.change(results=None)
    if asked in chosen.options:
        chosen.set([asked])
    elif asked:
        widgets.warning(f"There are no results named {asked} here.")
    if len(chosen.value) > _MOST_CORPORA:
        widgets.warning(f"Only the first {_MOST_CORPORA} results can be shown.")
        chosen.set(chosen.value[:_MOST_CORPORA])
    return chosen.value
