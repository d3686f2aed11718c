"""Showing a long list of sentences a page at a time."""

import math
from collections.abc import Callable, Sequence

import streamlit as st

from hpner.ui import components, state, widgets

_SENTENCES_A_PAGE = 20
_TURNS = "sentences_turns"


def one_page(listed: Sequence[int], card: Callable[[int], str], if_empty: str) -> None:
    """Show the cards of the page in view, and under them the buttons that turn it."""
    start = (_page(listed) - 1) * _SENTENCES_A_PAGE
    if listed:
        st.html("".join(map(card, listed[start : start + _SENTENCES_A_PAGE])))
    else:
        st.info(if_empty)
    with widgets.row():
        turners(listed, "below")
    components.mount("page_turn", "page_turn", {"turns": st.session_state.get(_TURNS, 0)})


def turners(listed: Sequence[int], place: str) -> None:
    """Show the buttons that turn the page. `place` tells those above the list from those below."""
    pages, page = _pages(listed), _page(listed)
    if pages > 1:
        for label, to in (("Previous", page - 1), ("Next", page + 1)):
            is_off = not 1 <= to <= pages
            st.button(label, f"{place}_{label}", on_click=_turn_to, args=(to,), disabled=is_off)
        st.caption(f"Page {page} of {pages}", width="content")


def _turn_to(page: int) -> None:
    state.change(page=page)
    st.session_state[_TURNS] = st.session_state.get(_TURNS, 0) + 1


def _page(listed: Sequence[int]) -> int:
    return min(state.current().page, _pages(listed))


def _pages(listed: Sequence[int]) -> int:
    return max(1, math.ceil(len(listed) / _SENTENCES_A_PAGE))
