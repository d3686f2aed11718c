"""Choosing files, saying how to read them, and mapping types."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple, get_args

import streamlit as st

from hpner.corpus.files import format_names
from hpner.corpus.reading.options import Fragments, Offsets, Overlaps, ReadOptions
from hpner.system.errors import InputError
from hpner.ui import widgets
from hpner.workspace import adding, uploads

_ROUND, _STAGED = "upload_round", "staged_uploads"
_TYPED_OPTIONS = {  # an example of each, and its help
    "encoding": ("UTF-8", "Such as cp1252, cp1251 or shift-jis."),
    "labels": ("O,B-PER,I-PER", "The names of integer tags, in order."),
    "annotator": ("a name, first or last", "Whose work to keep where they disagree."),
    "keys": ("text=body,spans=found", "Which keys or columns hold what, as PART=KEY."),
}
_CHOSEN_OPTIONS = {
    "format": (format_names(), "By default, a file's content says which it is."),
    "overlaps": (get_args(Overlaps), "Which of two overlapping mentions to keep: keep is both."),
    "fragments": (
        get_args(Fragments),
        "A discontinuous mention as one whole, or as a mention for each part.",
    ),
    "offsets": (get_args(Offsets), "What offsets count. A browser counts an emoji as two."),
}


class Chosen(NamedTuple):
    """The files that the user chose. `shown` words a message about them for the user."""

    files: list[Path]
    shown: Callable[[object], str] = str


def key(widget: str) -> str:
    """Give a widget's key, which `start_afresh` changes, since nothing else empties an uploader."""
    return f"{widget}_{st.session_state.get(_ROUND, 0)}"


def start_afresh() -> None:
    st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1
    st.session_state.pop(_STAGED, None)


def files(label: str, about: str) -> Chosen:
    """Ask for files, as uploads or by a path. Uploads are written out once, until they change."""
    left, right = st.columns([3, 2], gap="medium")
    sent = left.file_uploader(label, accept_multiple_files=True, key=key(label), help=about)
    typed = right.text_input(
        "Or a path on this machine",
        key=key(f"{label} path"),
        disabled=bool(sent),
        placeholder="a file or a folder",
    )
    if not sent:
        return Chosen(uploads.picked(typed) if typed.strip() else [])
    ids = [file.file_id for file in sent]
    if st.session_state.get(_STAGED, ([],))[0] != ids:
        st.session_state[_STAGED] = ids, uploads.Staged([(f.name, f.getvalue()) for f in sent])
    staged: uploads.Staged = st.session_state[_STAGED][1]
    return Chosen(staged.files, staged.shown)


def name(usual: str, label: str = "Name") -> str:
    typed = st.text_input(widgets.literal(label), key=key(label), placeholder=usual, width=300)
    return typed.strip() or usual


def read_options() -> ReadOptions:
    """Ask how to read the files. Each box has the name of the option that a message asks for."""
    given: dict[str, Any] = {}
    with st.expander("Reading options"):
        top, bottom = st.columns(4), st.columns(5)
        for column, (option, (example, about)) in zip(top, _TYPED_OPTIONS.items(), strict=False):
            label = option.capitalize()
            typed = column.text_input(label, key=key(option), placeholder=example, help=about)
            given[option] = typed.strip() or None
        for column, (option, (names, about)) in zip(bottom, _CHOSEN_OPTIONS.items(), strict=False):
            label = option.capitalize()
            given[option] = column.selectbox(label, names, None, key=key(option), help=about)
        given["tag_column"] = bottom[4].number_input(
            "Tag column", 1, 100, None, key=key("tag_column")
        )
    return ReadOptions(**given)


@contextmanager
def explained(shown: Callable[[object], str]) -> Iterator[None]:
    """End the block with a message at a fault in the files, and say where an option is set."""
    try:
        yield
    except InputError as error:
        message = shown(error)
        if any(f"--{option.name.replace('_', '-')}" in message for option in fields(ReadOptions)):
            message += ". Set it under Reading options."
        widgets.error(message)


def renames(
    types: tuple[str, ...], corpus_types: tuple[str, ...], *, leaves_others_out: bool = False
) -> dict[str, str]:
    """Ask what becomes of each type that the corpus lacks. One with no namesake may start out."""
    likely = adding.likely_renames(types, corpus_types)
    if leaves_others_out and not set(corpus_types).isdisjoint(likely.values()):
        likely = {old: new if new in corpus_types else "" for old, new in likely.items()}
    foreign = [type_ for type_ in types if type_ not in corpus_types]

    def choose(type_: str) -> str:
        words = {name: name for name in corpus_types} | {type_: f"keep {type_}", "": "leave out"}
        label = widgets.literal(f"{type_} becomes")
        first = list(words).index(likely[type_])
        return st.selectbox(label, list(words), first, words.__getitem__, width=200)

    if foreign:
        st.caption("This corpus lacks these types. A mention of one that you keep counts as false.")
    with st.container(horizontal=True):
        return {type_: choose(type_) for type_ in foreign}
