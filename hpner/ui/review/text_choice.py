"""The text of a new review: uploads, or a file or a folder on the machine that runs the app."""

from collections.abc import Callable, Sequence

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from hpner.corpus.inputs.finding import Input
from hpner.corpus.inputs.reading import InputReader
from hpner.evaluation.verifying.texts import Texts, called, inputs_under
from hpner.system import locations
from hpner.system.errors import InputError, in_words
from hpner.ui import controls, widgets
from hpner.workspace import uploads

_PATH = controls.Text("review_path", "")
_UPLOADER, _SENT = "review_uploader", "review_uploads"
_MOST_MEGABYTES = 100
_ABOUT_FILES = "Raw text in UTF-8, or records with a text each, as JSON Lines, CSV or Parquet."


def show() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        in_the_box = st.file_uploader(
            "Your files",
            accept_multiple_files=True,
            max_upload_size=_MOST_MEGABYTES,
            help=_ABOUT_FILES,
            key=_UPLOADER,
            on_change=lambda: take(st.session_state[_UPLOADER]),
        )
        sent = st.session_state.get(_SENT)
        if sent and not in_the_box:
            with widgets.row():
                names = in_words([file.name for file in sent])
                st.caption(widgets.literal(f"Your last upload: {names}"))
                st.button("Remove it", on_click=take, args=((),), type="tertiary")
    label = "Or a folder or a file on this machine"
    right.text_input(label, placeholder="~/reports", **_PATH.bound())


def take(files: Sequence[UploadedFile]) -> None:
    """Keep some uploads, which the box forgets at a visit to another page."""
    st.session_state[_SENT] = list(files)


def read(say: Callable[[str], object]) -> Texts:
    """Read the uploads, or what is at the path."""
    sent = st.session_state.get(_SENT)
    typed = _PATH.value.strip().strip("\"'")
    if bool(sent) == bool(typed):
        advice = "not both" if sent else "for the text to review"
        raise InputError(f"Upload files or name a folder, {advice}.")
    if not sent:
        paths = [locations.user_path(typed).absolute()]
        return Texts.read(called(paths), inputs_under(paths, say), InputReader())
    staged = uploads.Staged([(file.name, file.getvalue()) for file in sent])
    try:
        inputs = [Input(path, path.name) for path in staged.files]
        return Texts.read(called(staged.files), inputs, InputReader())
    except InputError as error:
        raise InputError(staged.shown(error)) from None
