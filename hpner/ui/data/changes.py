"""Saying what was added and where to go next, and taking things out again."""

from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import streamlit as st

from hpner.corpus import catalog as corpus_catalog
from hpner.models import catalog
from hpner.networks.config import SHIPPED_MODELS
from hpner.ui import frame, state, widgets
from hpner.ui.corpus_view import MOST_MODELS
from hpner.ui.data import inputs
from hpner.workspace import adding

_KEY = "just_added"


def announce(message: str, *next_pages: str) -> NoReturn:
    """Empty the forms and run the page again, which then shows the message and links to pages."""
    st.session_state[_KEY] = message, next_pages
    inputs.start_afresh()
    st.rerun()


def announce_corpus(name: str) -> NoReturn:
    announce(f"Added {name}. Train a model on it, or add predictions or a model above.", "train")


def announce_models(names: Sequence[str], split: str) -> NoReturn:
    """Announce new models, and select them beside this corpus's own on the other pages."""
    selection = state.current()
    taggers, _ = catalog.at_hand()
    native = [name for name, tagger in taggers.items() if tagger.model.corpus == selection.corpus]
    kept = [name for name in selection.models or native if name in native and name not in names]
    models = tuple(dict.fromkeys([*kept, *names]))[-MOST_MODELS:]
    users_models = tuple(name for name in models if name not in SHIPPED_MODELS)
    if len(users_models) > 1:
        models = users_models  # so that the verdict is on these
    state.change(models=models, hidden=(), split=split, type=None)
    announce(f"Added {', '.join(dict.fromkeys(names))}.", "compare", "trade_off")


def show_latest() -> None:
    if _KEY in st.session_state:
        message, next_pages = st.session_state.pop(_KEY)
        with widgets.row():
            st.success(widgets.literal(message))
            for page in next_pages:
                label = f"Open {frame.PAGES[page]}"
                st.page_link(f"pages/{page}.py", label=label, icon=":material/arrow_forward:")


def removal_menu() -> None:
    listed: dict[str, Path] = {}
    for kind, paths in adding.removable().items():
        listed |= {f"{name} ({kind})": path for name, path in paths.items()}
    with st.popover("Remove", disabled=not listed), widgets.explained():
        chosen = st.selectbox("From the workspace", list(listed), None, key=inputs.key("removal"))
        if st.button("Delete it for good", disabled=chosen is None) and chosen:
            adding.remove(listed[chosen])
            state.forget_missing(corpus_catalog.corpora(), catalog.at_hand().taggers)
            announce(f"Removed {chosen}.")
