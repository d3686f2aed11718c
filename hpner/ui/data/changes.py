"""Changing the workspace once for each click, and saying what was done and where to go next."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NoReturn

import streamlit as st

from hpner.models import catalog
from hpner.networks.config import SHIPPED_MODELS
from hpner.ui import frame, header, state, widgets
from hpner.ui.corpus_view import MOST_MODELS
from hpner.ui.data import inputs

_KEY = "latest_change"


@dataclass(frozen=True)
class Change:
    """What was done. `select` makes this tab's selection follow it."""

    message: str
    select: Callable[[], None]
    next_pages: tuple[str, ...] = ()


@dataclass
class _Latest:
    """A tab's latest change, until it is shown.

    A second click starts a second run of the page, while the first may still be at work.
    """

    lock: threading.Lock = field(default_factory=threading.Lock)
    change: Change | None = None


def carry_out(doing: str, work: Callable[[], Change]) -> NoReturn:
    """Do some work unless a click just before has, and run the page again.

    `work` must not call streamlit, which would let a second click cut it short.
    """
    latest = _latest()
    with widgets.waiting(doing), latest.lock:
        latest.change = latest.change or work()
    st.rerun()


def take_latest() -> Change | None:
    """Wait for any change that is under way, select what it made, and empty the forms."""
    latest = _latest()
    with widgets.waiting("Finishing"), latest.lock:
        change = latest.change
    if change:
        change.select()
        inputs.start_afresh()
        del st.session_state[_KEY]
    return change


def show(change: Change) -> None:
    with widgets.row():
        st.success(widgets.literal(change.message))
        for page in change.next_pages:
            label = f"Open {frame.PAGES[page]}"
            st.page_link(f"pages/{page}.py", label=label, icon=":material/arrow_forward:")


def added_corpus(name: str) -> Change:
    message = f"Added {name}. Train a model on it, or add predictions or a model above."
    return Change(message, partial(header.change_corpus, name), ("train",))


def added_models(names: Sequence[str], split: str) -> Change:
    message = f"Added {', '.join(dict.fromkeys(names))}."
    return Change(message, partial(_select_models, names, split), ("compare", "trade_off"))


def _latest() -> _Latest:
    latest: _Latest = st.session_state.setdefault(_KEY, _Latest())
    return latest


def _select_models(names: Sequence[str], split: str) -> None:
    """Select new models on the other pages, beside this corpus's own."""
    selection = state.current()
    taggers, _ = catalog.at_hand()
    native = [name for name, tagger in taggers.items() if tagger.model.corpus == selection.corpus]
    kept = [name for name in selection.models or native if name in native and name not in names]
    models = tuple(dict.fromkeys([*kept, *names]))[-MOST_MODELS:]
    users_models = tuple(name for name in models if name not in SHIPPED_MODELS)
    if len(users_models) > 1:
        models = users_models  # so that the verdict is on these
    state.change(models=models, hidden=(), split=split, type=None)
