"""The controls of the Sentences page."""

import math
from collections.abc import Sequence

import streamlit as st

from hpner.evaluation.measures.counts import LENGTH_LABELS
from hpner.evaluation.measures.findings import ERRORS
from hpner.evaluation.measures.search import KIND_FILTERS, Hits
from hpner.evaluation.outcome import Outcome
from hpner.figures import render, tables
from hpner.system.errors import counted
from hpner.ui import components, controls, state, widgets
from hpner.ui.corpus_view import CorpusView

DOUBTS = controls.Flag("doubts")
_SENTENCES_A_PAGE, _DOUBTS_SHOWN = 20, 50
_TURNS = "sentences_turns"
_ABOUT_KINDS = "\n".join(f"- **{kind.label}**: {kind.meaning}" for kind in ERRORS)


def filters(view: CorpusView, names: Sequence[str]) -> None:
    row = st.columns([2, 1.4, 1.6, 2, 2, 2], vertical_alignment="bottom")
    row[0].selectbox("Error kind", list(KIND_FILTERS), help=_ABOUT_KINDS, **state.bound("kind"))
    optional = {
        "length": ("Length", LENGTH_LABELS),
        "gold_type": ("Gold type", view.gold_types),
        "only": ("Made by", names),
    }
    for column, (field, (label, options)) in zip(row[1:4], optional.items(), strict=True):
        column.selectbox(label, options, index=None, placeholder="any", **state.bound(field))
    row[4].text_input("Words", placeholder="whole words", **state.bound("words"))
    row[5].checkbox("The models disagree", **state.bound("disagree"))


def show_doubts(view: CorpusView, outcomes: Sequence[Outcome]) -> None:
    type_ = state.current().type_in_view
    doubts = tables.doubted_gold(outcomes, type_, view.calibrations(outcomes))
    st.caption(
        "Mentions that some model predicts and the gold lacks. Support is the models' mean chance, "
        f"in percent, so those that all are sure of come first. The page shows up to "
        f"{_DOUBTS_SHOWN}, and the file all {len(doubts):,}."
    )
    widgets.download("Download the list", "doubted-gold", lambda: doubts)
    st.html(render.as_html(doubts.head(_DOUBTS_SHOWN), view.palette))


def summary(hits: Hits) -> str:
    mentions = hits.mention_count
    return f"**{counted(mentions, 'mention')} in {counted(len(hits.sentences), 'sentence')}**"


def download(view: CorpusView, outcomes: Sequence[Outcome], hits: Hits) -> None:
    widgets.download(
        "Download CSV",
        "mentions",
        lambda: tables.matched_mentions(outcomes, hits, view.calibrations(outcomes)),
    )


def one_page(hits: Hits) -> Sequence[int]:
    page = min(state.current().page, _pages(hits))
    return hits.sentences[(page - 1) * _SENTENCES_A_PAGE : page * _SENTENCES_A_PAGE]


def page_turner(hits: Hits, place: str) -> None:
    """Show the buttons that turn the page. `place` tells those above the list from those below."""
    pages = _pages(hits)
    page = min(state.current().page, pages)
    if pages > 1:
        for label, to in (("Previous", page - 1), ("Next", page + 1)):
            is_off = not 1 <= to <= pages
            st.button(label, f"{place}_{label}", on_click=_turn_to, args=(to,), disabled=is_off)
        st.caption(f"Page {page} of {pages}", width="content")


def show_top_after_a_turn() -> None:
    components.mount("page_turn", "page_turn", {"turns": st.session_state.get(_TURNS, 0)})


def _turn_to(page: int) -> None:
    state.change(page=page)
    st.session_state[_TURNS] = st.session_state.get(_TURNS, 0) + 1


def _pages(hits: Hits) -> int:
    return max(1, math.ceil(len(hits.sentences) / _SENTENCES_A_PAGE))
