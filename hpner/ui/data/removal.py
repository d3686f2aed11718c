"""Taking things out of the workspace."""

from contextlib import suppress
from pathlib import Path

import streamlit as st

from hpner.corpus import catalog as corpus_catalog
from hpner.models import catalog
from hpner.system.errors import InputError, counted, in_words
from hpner.ui import corrections, state, widgets
from hpner.ui.data import changes, inputs
from hpner.workspace import adding, leftovers, reviews


def menu() -> None:
    listed: dict[str, Path] = {}
    for kind, paths in adding.removable().items():
        listed |= {f"{name} ({kind})": path for name, path in paths.items()}
    with st.popover("Remove", disabled=not listed, key=inputs.key("remove")), widgets.explained():
        chosen = st.selectbox("From the workspace", list(listed), None, key=inputs.key("removal"))
        if chosen:
            _say_what_goes_with(listed[chosen])
        is_pressed = st.button("Delete it for good", inputs.key("delete"), disabled=not chosen)
        if is_pressed and chosen:
            changes.carry_out("Removing", lambda: _remove(chosen, listed[chosen]))


def _say_what_goes_with(path: Path) -> None:
    if path == adding.corpus_folder(path.name):
        made = corrections.stored(path)
        if made:
            st.caption(f"This also deletes its {counted(len(made), 'correction')} of the gold.")
        names = [job.name for job in leftovers.jobs_on(path)]
        if names:
            ending = f"This also ends and discards its jobs: {in_words(names)}."
            st.caption(widgets.literal(f"{ending} Finished models stay."))
    elif path == reviews.listed().get(path.name):
        with suppress(InputError):  # a damaged review can be removed too
            st.caption(f"This also deletes its {counted(reviews.read(path.name).marked, 'mark')}.")


def _remove(label: str, path: Path) -> changes.Change:
    adding.remove(path)
    return changes.Change(f"Removed {label}.", _forget_missing)


def _forget_missing() -> None:
    state.forget_missing(corpus_catalog.corpora(), catalog.at_hand().taggers)
