"""What surrounds every page: the navigation, the styles and the handling of faults."""

from functools import cache
from importlib.resources import files

import streamlit as st

from hpner.ui import components, presses

# They have no icons, because the browser would fetch those from Google.
PAGES = {
    "trade_off": "Trade-off",
    "compare": "Compare",
    "sentences": "Sentences",
    "train": "Train",
    "data": "Data",
    "export": "Export",
    "review": "Review",
    "papers": "Papers",
}
_IS_FRAMED = "is_framed"


def run() -> None:
    page = _navigation()
    icon = components.asset("icon.svg")
    st.set_page_config(page_title=f"{page.title} · hpner", page_icon=icon, layout="wide")
    st.html(f"<style>{styles()}</style>")
    components.load_plotly()

    # Only now, so that the browser loads Plotly while these do.
    from hpner.evaluation import evaluator
    from hpner.ui import gold_labels, state, widgets

    evaluator.wait_for_imports()
    with st.container():  # so that a message here does not move the page's elements
        state.read_address()
    state.write_address("start")
    presses.answer()
    gold_labels.announce(None)
    with widgets.explained():
        page.run()
    state.write_address("end")


def enter() -> None:
    """Make sure that a page runs inside the frame. Every page calls this first.

    Until `st.navigation` has run once in a server, streamlit answers a link to a page by running
    that page's file alone, without app.py.
    """
    if _IS_FRAMED not in st.session_state:
        _navigation()
        st.rerun()


@cache
def styles() -> str:
    """Join the style sheets in `assets/`. The shared one is first, so a page's own prevails."""
    names = [file.name for file in (files(__package__) / "assets").iterdir()]
    sheets = sorted(name for name in names if name.endswith(".css") and name != "pages.css")
    return "\n".join(components.asset(name) for name in ["pages.css", *sheets])


def _navigation() -> st.Page:
    st.session_state[_IS_FRAMED] = True
    pages = [st.Page(f"pages/{name}.py", title=title) for name, title in PAGES.items()]
    return st.navigation(pages, position="top")
