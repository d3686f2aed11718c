"""Choosing files, saying how to read them, and mapping types."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple, get_args

import streamlit as st

from hpner.corpus.reading.options import Fragments, Offsets, Overlaps, ReadOptions
from hpner.ui import show
from hpner.workspace import adding, uploads

_ROUND, _STAGED = "upload_round", "staged_uploads"


class Chosen(NamedTuple):
    """`shown` words a message about the files for the user."""

    files: list[Path]
    shown: Callable[[object], str] = str


def key(widget: str) -> str:
    """A widget's key, which `start_afresh` changes, since nothing else empties an uploader."""
    return f"{widget}_{st.session_state.get(_ROUND, 0)}"


def start_afresh() -> None:
    st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1
    st.session_state.pop(_STAGED, None)


def files(label: str, about: str) -> Chosen:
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
    typed = st.text_input(show.literal(label), key=key(label), placeholder=usual, width=300)
    return typed.strip() or usual


def read_options() -> ReadOptions:
    """Each box has the name of the option that a message asks for."""
    with st.expander("Reading options"):
        top, bottom = st.columns(4), st.columns(4)
        texts = {
            "encoding": (top[0], "UTF-8", "Such as cp1252, cp1251 or shift-jis."),
            "labels": (top[1], "O,B-PER,I-PER", "The names of integer tags, in order."),
            "annotator": (
                top[2],
                "a name, first or last",
                "Whose work to keep where they disagree.",
            ),
        }
        given: dict[str, Any] = {
            option: column.text_input(
                option.capitalize(), key=key(option), placeholder=example, help=about
            ).strip()
            or None
            for option, (column, example, about) in texts.items()
        }
        given["tag_column"] = top[3].number_input("Tag column", 1, 100, None, key=key("tag_column"))
        choices = {
            "overlaps": (Overlaps, "Which of two overlapping mentions to keep."),
            "fragments": (
                Fragments,
                "A discontinuous mention as one whole, or as a mention for each part.",
            ),
            "offsets": (Offsets, "Whether offsets count an emoji as one character, or as two."),
        }
        for column, (option, (kind, about)) in zip(bottom, choices.items(), strict=False):
            given[option] = column.selectbox(
                option.capitalize(), get_args(kind), None, key=key(option), help=about
            )
    return ReadOptions(**given)


def show_fault(message: str) -> None:
    names_an_option = any(
        f"--{own.name.replace('_', '-')}" in message for own in fields(ReadOptions)
    )
    show.error(f"{message}. Set it under Reading options." if names_an_option else message)


def renames(types: tuple[str, ...], corpus_types: tuple[str, ...]) -> dict[str, str]:
    """A box for each type that the corpus lacks."""
    likely = adding.likely_renames(types, corpus_types)
    foreign = [type_ for type_ in types if type_ not in corpus_types]

    def choose(type_: str) -> str:
        words = {own: own for own in corpus_types} | {type_: f"keep {type_}", "": "leave out"}
        label, first = show.literal(f"{type_} becomes"), list(words).index(likely[type_])
        return st.selectbox(label, list(words), first, words.__getitem__, width=200)

    if foreign:
        st.caption("This corpus lacks these types. A mention of one that you keep counts as false.")
    with st.container(horizontal=True):
        return {type_: choose(type_) for type_ in foreign}
