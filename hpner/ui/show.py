"""Messages and tables, in which users' text stays text."""

import re
from collections.abc import Callable

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hpner.figures import render
from hpner.figures.palette import Palette

_PLAIN_WORD = re.compile(
    r"""(?!www\.)[('"]*[^\W_]+(?:[-'.,_][^\W_]+)*[)'"%]*[.,;:?]?""", re.IGNORECASE
)


def literal(text: str) -> str:
    """For Markdown. Backslashes do not stop streamlit's emoji, icons and arrows; code spans do."""

    def protected(word: str) -> str:
        if _PLAIN_WORD.fullmatch(word):
            return word
        fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
        return f"{fence} {word} {fence}"

    return " ".join(map(protected, text.split()))


def error(text: str) -> None:
    st.error(literal(text))


def warning(text: str) -> None:
    st.warning(literal(text))


def table(name: str, frame: pd.DataFrame, palette: Palette) -> DeltaGenerator:
    """Returns the row under the table, which has room for more buttons."""
    st.html(render.as_html(frame, palette))
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        download("Download CSV", name, lambda: frame)
    return row


def download(label: str, name: str, frame: Callable[[], pd.DataFrame]) -> None:
    """The file is made on the click, so that a drag pays nothing for it."""
    st.download_button(
        label,
        lambda: render.as_csv(frame()),
        f"hpner-{name}.csv",
        "text/csv",
        key=f"download_{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
