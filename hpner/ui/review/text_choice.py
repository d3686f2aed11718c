"""The text of a new review: uploads, or a file or a folder on the machine that runs the app."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from hpner.corpus.inputs.reading import InputReader
from hpner.corpus.reading.options import ReadOptions
from hpner.evaluation.verifying.texts import Texts, called, inputs_under
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.ui import controls, reading_options
from hpner.ui.kept_uploads import KeptUploads
from hpner.workspace import review_uploads, uploaded_texts

_PATH = controls.Text("review_path", "")
_IS_RAW = controls.Flag("review_raw")
_OPTIONS_PREFIX = "review_"
_UPLOADS = KeptUploads("review_uploader", "review_uploads")
_MOST_MEGABYTES = 100
_ABOUT_FILES = "Raw text, records with a text each (JSON Lines, CSV, Parquet), or a zip of them."


def show() -> dict[str, Any]:
    """Ask for the text, and give the reading options that are set."""
    left, right = st.columns(2, gap="large")
    with left:
        _UPLOADS.box(
            "Your files", _upload_names(), max_upload_size=_MOST_MEGABYTES, help=_ABOUT_FILES
        )
    label = "Or a folder or a file on this machine"
    with right:
        st.text_input(label, placeholder="~/reports", **_PATH.bound())
        st.checkbox("Every file is raw text", **_IS_RAW.bound())
    return reading_options.ask(_OPTIONS_PREFIX)


def start_with(files: Sequence[UploadedFile]) -> None:
    """Put uploads from another page in the place of any text that was chosen here."""
    if files:
        clear()
        _UPLOADS.keep(files)


def clear() -> None:
    """Forget the text, and how it was to be read."""
    _UPLOADS.keep(())
    _PATH.set("")
    reading_options.clear(_OPTIONS_PREFIX)
    _IS_RAW.set(False)


def name() -> str:
    """Give the name that a review of the chosen text would know it by."""
    typed = _typed_path()
    paths = [Path(each) for each in _upload_names()]
    if typed:
        paths.append(locations.user_path(typed).absolute())
    return called(paths) if paths else ""


def read(options: dict[str, Any], say: Callable[[str], object]) -> Texts:
    """Read the uploads, or what is at the path."""
    sent = _UPLOADS.files
    typed = _typed_path()
    if bool(sent) == bool(typed):
        advice = "not both" if sent else "for the text to review"
        raise InputError(f"Upload files or name a folder, {advice}.")
    reader = InputReader(ReadOptions(**options, hear=lambda note: say(str(note))), _IS_RAW.value)
    if sent:
        contents = [(file.name, file.getvalue()) for file in sent]
        return review_uploads.read(name(), contents, reader, say)
    paths = [locations.user_path(typed).absolute()]
    return Texts.read(name(), inputs_under(paths, say), reader)


def _upload_names() -> list[str]:
    return uploaded_texts.told_apart([file.name for file in _UPLOADS.files])


def _typed_path() -> str:
    return _PATH.value.strip().strip("\"'")
