"""Which gold labels the page in view uses, so that each file that it hands over can say so."""

import pandas as pd
import streamlit as st

COLUMN = "Gold labels"
ORIGINAL = "original"
_KEY = "gold_labels"


def announce(which: str | None) -> None:
    """Say which labels the page uses. None is for a corpus that has no corrections."""
    st.session_state[_KEY] = which


def announced() -> str | None:
    which: str | None = st.session_state.get(_KEY)
    return which


def stamped(table: pd.DataFrame, which: str | None) -> pd.DataFrame:
    """Add a column that names the labels. A promise's column says that it is an exception."""
    if which is None:
        return table
    promises = [name for name in table.columns if name.startswith("Promised")]
    table = table.rename(columns={name: f"{name} ({ORIGINAL} labels)" for name in promises})
    return table.assign(**{COLUMN: which})


def for_a_report() -> list[str]:
    which = announced()
    return [f"{COLUMN}: {which}."] if which else []
