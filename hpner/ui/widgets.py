"""The messages, tables and buttons that all pages use. In them, users' text stays text."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Literal

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hpner.figures import csv_file, render
from hpner.figures.palette import Palette
from hpner.system.errors import EXPLAINED, explain
from hpner.ui import gold_labels, wording
from hpner.ui.downloads import DownloadAttempt

_PLAIN_WORD = re.compile(
    r"""(?!www\.)[('"]*[^\W_]+(?:[-'.,_][^\W_]+)*[)'"%]*[.,;:?]?""", re.IGNORECASE
)


def literal(text: str) -> str:
    """Escape Markdown. Backslashes do not stop streamlit's emoji and icons, but code spans do."""

    def protected(word: str) -> str:
        if _PLAIN_WORD.fullmatch(word):
            return word
        fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
        return f"{fence} {word} {fence}"

    return " ".join(map(protected, text.split()))


def error(text: str) -> None:
    st.error(literal(wording.for_the_app(text)))


def warning(text: str) -> None:
    st.warning(literal(wording.for_the_app(text)))


@contextmanager
def explained() -> Iterator[None]:
    """End the block with a message at a fault that the user can mend. Each fragment needs one."""
    try:
        yield
    except EXPLAINED as fault:
        error(explain(fault))


def waiting(text: str) -> AbstractContextManager[None]:
    return st.spinner(text, show_time=True)


def heading(text: str) -> None:
    st.subheader(literal(text), anchor=False)


def row(alignment: Literal["top", "center", "bottom"] = "center") -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment=alignment)


def page_button(page: str, label: str, *, is_main: bool = False, **look: Any) -> None:
    if st.button(label, type="primary" if is_main else "secondary", **look):
        st.switch_page(f"pages/{page}.py")


def table(name: str, frame: pd.DataFrame, palette: Palette) -> DeltaGenerator:
    """Show a table and its download button, and give that button's row, which has room for more."""
    st.html(render.as_html(frame, palette))
    buttons = row()
    with buttons:
        download("Download CSV", name, lambda: frame)
    return buttons


def download(label: str, name: str, frame: Callable[[], pd.DataFrame]) -> None:
    """Offer a table as CSV."""
    look = {"key": f"download_{name}", "type": "tertiary", "icon": ":material/download:"}
    labels = gold_labels.announced()

    def make() -> bytes:
        return csv_file.as_csv(gold_labels.stamped(frame(), labels))

    download_file(label, f"hpner-{name}.csv", make, "text/csv", **look)


def download_file(
    label: str, file_name: str, make: Callable[[], bytes | str], mime: str, **look: Any
) -> None:
    """Offer a file that is made on the click. `make` runs in a thread, and cannot use streamlit."""
    attempts = st.session_state.setdefault("download_attempts", {})
    attempt = attempts.setdefault(look.get("key", label), DownloadAttempt())
    st.download_button(
        label, lambda: attempt.make(make), file_name, mime, on_click="ignore", **look
    )
    cause = attempt.take_failure()
    if cause:
        error(f"{file_name} could not be made. {cause}")
