"""Uploads that outlast a visit to another page, at which streamlit's own box forgets them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from hpner.system.errors import in_words
from hpner.ui import widgets


@dataclass(frozen=True)
class KeptUploads:
    """A box for files, and the files. `on_change` hears when they are replaced."""

    box_key: str
    files_key: str
    on_change: Callable[[], object] | None = None

    @property
    def files(self) -> list[UploadedFile]:
        return list(st.session_state.get(self.files_key) or ())

    def keep(self, files: Sequence[UploadedFile]) -> None:
        st.session_state[self.files_key] = list(files)
        if self.on_change:
            self.on_change()

    def box(self, label: str, names: Sequence[str], **look: Any) -> None:
        """Show the box. Files that it has forgotten stand under it, by their `names`."""
        in_the_box = st.file_uploader(
            label,
            accept_multiple_files=True,
            key=self.box_key,
            on_change=lambda: self.keep(st.session_state[self.box_key]),
            **look,
        )
        if self.files and not in_the_box:
            with widgets.row():
                st.caption(widgets.literal(f"Your last upload: {in_words(names)}"))
                st.button("Remove it", on_click=self.keep, args=((),), type="tertiary")
