"""The menu that removes a user's own results."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import streamlit as st

from hpner.ui import widgets
from hpner.workspace import paper_results

_WARNING = "This deletes the results and the models trained for them. It cannot be undone."


def menu(listed: Mapping[str, Path], shown: Sequence[str], forget: Callable[[str], None]) -> None:
    """Offer to delete results, those shown first. `forget` takes a name out of the view."""
    removable = paper_results.removable(listed)
    if not removable:
        return
    names = sorted(removable, key=lambda name: name not in shown)
    key = f"remove_results_{len(names)}"  # a removal closes it
    with st.popover("Remove results", key=key), st.container(width=360), widgets.explained():
        name = st.selectbox("Your own results", names, key=f"results_to_remove_{names[0]}")
        st.warning(_WARNING)
        if st.button(f"Delete {widgets.literal(name)} for good"):
            paper_results.remove_results(removable[name])
            forget(name)
            st.rerun()
