"""Choosing files, saying how to read them, and mapping types."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import streamlit as st

from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.splits import Corpus
from hpner.system import locations
from hpner.system.errors import InputError, in_words, naming
from hpner.ui import fields, reading_options, widgets, wording
from hpner.workspace import adding, sources, unpacking, uploads

# Every form's fields begin with the first. Those that suit only the chosen files, with the second.
FORM, DETAIL = "add_", "add_this_"
_ROUND, _STAGED = "upload_round", "staged_uploads"
_UNDER_READING_OPTIONS = reading_options.FLAGS - {"encoding"}

Chosen = dict[Path, Path]  # each source, with its name as the user knows it


def key(widget: str) -> str:
    """Give a widget's key, which `start_afresh` changes, since nothing else empties an uploader."""
    return f"{widget}_{st.session_state.get(_ROUND, 0)}"


def start_afresh() -> None:
    st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1
    st.session_state.pop(_STAGED, None)
    fields.clear(FORM)


def clear_details() -> None:
    fields.clear(DETAIL)


def files(label: str, about: str, *, is_corpus: bool = False, takes_folders: bool = True) -> Chosen:
    """Ask for files, as uploads or by a path. Uploads are written out once, until they change."""
    left, right = st.columns([3, 2], gap="medium")
    path_place = right.container()
    with right:
        by_folder = takes_folders and fields.checkbox("Upload whole folders", f"{FORM}folders")
    sent = left.file_uploader(
        label,
        accept_multiple_files="directory" if by_folder else True,
        key=key(f"{label} {by_folder}"),
        help=about,
        on_change=clear_details,
    )
    with path_place:
        example = "a file or a folder" if takes_folders else "a file"
        look = {"disabled": bool(sent), "placeholder": example}
        typed = fields.text("Or a path on this machine", f"{FORM}path", "", clear_details, **look)
    if sent:
        identity = [file.file_id for file in sent]
        return _staged(identity, lambda: [(file.name, file.getvalue()) for file in sent])
    if not typed:
        return {}
    return _at_path(locations.user_path(typed.strip("\"'")), is_corpus=is_corpus)


def _at_path(path: Path, *, is_corpus: bool) -> Chosen:
    if path.is_file() and unpacking.is_an_archive(path.name):
        with naming(path):
            identity = path, path.stat().st_mtime_ns
            return _staged(identity, lambda: [(path.name, path.read_bytes())])
    if path.is_dir() and not is_corpus:
        found = sources.sources_in(path)
    else:
        found = list(Corpus.open(path).files.values())
    if not found:
        raise InputError.at(path, None, "this folder holds no file to read")
    top = Path(path.resolve().name if path.is_dir() else path.name)
    return {source: top / source.relative_to(path) for source in found}


def _staged(identity: object, contents: Callable[[], list[tuple[str, bytes]]]) -> Chosen:
    """Write some uploads out, unless those with this identity already are."""
    if st.session_state.get(_STAGED, [None])[0] != identity:
        with widgets.waiting("Unpacking"):
            st.session_state[_STAGED] = identity, uploads.Staged(contents())
    staged: uploads.Staged = st.session_state[_STAGED][1]
    if not staged.files:
        raise InputError("This upload holds no file to read.")
    return {source: source.relative_to(staged.folder) for source in staged.files}


def name(usual: str, label: str = "Name", number: int = 0) -> str:
    look = {"placeholder": usual, "width": 300}
    return fields.text(widgets.literal(label), f"{DETAIL}name{number}", **look) or usual


def with_encoding(options: ReadOptions, file: Path, number: int = 0) -> ReadOptions:
    """Ask for one file's own encoding, and give the options with which to read that file."""
    label = widgets.literal(f"Encoding of {file}")
    look = {"placeholder": options.encoding or "UTF-8", "width": 240}
    typed = fields.text(
        label, f"{DETAIL}encoding{number}", help=reading_options.ABOUT_ENCODINGS, **look
    )
    return replace(options, encoding=typed or options.encoding)


def read_options() -> ReadOptions:
    return ReadOptions(**reading_options.ask(FORM))


@contextmanager
def explained() -> Iterator[None]:
    """End the block with a message at a fault in the files, and say where a control is hidden."""
    try:
        yield
    except InputError as error:
        flags = sorted(wording.flags_in(error) & _UNDER_READING_OPTIONS)
        labels = in_words([wording.CONTROLS[flag].label for flag in flags])
        widgets.error(f"{error}. You find {labels} under Reading options." if flags else str(error))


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
        return fields.choice(label, f"{DETAIL}type_{type_}", words, likely[type_], width=200)

    if foreign:
        st.caption("This corpus lacks these types. A mention of one that you keep counts as false.")
    with st.container(horizontal=True):
        return {type_: choose(type_) for type_ in foreign}
