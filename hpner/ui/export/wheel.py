"""Building a tagger's wheel, and its download."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from hpner.models.packages import building, naming
from hpner.models.tagger import Tagger
from hpner.ui import controls, widgets

_NAME = controls.Text("package", "")
_BUILT = "built_wheel"
_ABOUT = "A wheel runs this tagger in Python or in spaCy, without hpner or torch."


class _Wheel(NamedTuple):
    tagger: Tagger
    name: str
    file_name: str
    content: bytes
    agreement: str


def offer(tagger: Tagger) -> None:
    """Offer the wheel of a tagger that has its operating point."""
    with st.popover("Build a Python package", width="stretch"):
        if tagger.model.why_not_portable:
            st.markdown(widgets.literal(building.refusal(tagger)))
            return
        st.caption(_ABOUT)
        usual = naming.suggested_name(f"{tagger.name}_tagger")
        given = st.text_input("Name to import it by", placeholder=usual, **_NAME.bound())
        with widgets.explained():
            name = given.strip() or usual
            naming.check_name(name)
            _build_and_download(tagger, name)


def _build_and_download(tagger: Tagger, name: str) -> None:
    built: _Wheel | None = st.session_state.get(_BUILT)
    buttons = widgets.row()
    if buttons.button("Build the wheel"):
        notice = st.info("Building it, and checking it against the tagger. This takes a while.")
        try:
            built = _build(tagger, name)
            st.session_state[_BUILT] = built
        finally:
            notice.empty()
    if built and (built.tagger, built.name) == (tagger, name):
        with buttons:
            _download(built)
        st.caption(widgets.literal(built.agreement))
        usage = f'pip install {built.file_name}\n\nimport {name}\n{name}.load().tag(["Some text."])'
        st.code(usage, language=None, wrap_lines=True)


def _download(built: _Wheel) -> None:
    widgets.download_file(
        "Download the wheel",
        built.file_name,
        lambda: built.content,
        "application/zip",
        key="download_wheel",
        type="primary",
    )


def _build(tagger: Tagger, name: str) -> _Wheel:
    with tempfile.TemporaryDirectory() as folder:
        wheel, agreement = building.build(tagger, name, Path(folder))
        return _Wheel(tagger, name, wheel.name, wheel.read_bytes(), str(agreement))
