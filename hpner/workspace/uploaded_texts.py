"""Uploaded files as raw text, each under the very name that it came with."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from hpner.system.errors import InputError, naming
from hpner.text.plain_files import read_text


def read_texts(uploads: Sequence[tuple[str, bytes]]) -> dict[str, str]:
    """Give each file's text by its name. Its line ends stay, since offsets count them."""
    names = told_apart([name for name, _ in uploads])
    return {
        name: _text_of(name, content) for name, (_, content) in zip(names, uploads, strict=True)
    }


def told_apart(names: Sequence[str]) -> list[str]:
    """Keep each name, but number one that is given again, as in "notes.txt (2)"."""
    taken = set(names)
    distinct: list[str] = []
    for name in names:
        numbered, number = name, 1
        if name in distinct:
            while numbered in taken:
                number += 1
                numbered = f"{name} ({number})"
            taken.add(numbered)
        distinct.append(numbered)
    return distinct


def _text_of(name: str, content: bytes) -> str:
    """Read bytes as `hpner tag` reads a file. The name is only ever text, and never a path."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        try:
            with naming(path):
                path.write_bytes(content)
            return read_text(path, "UTF-8", newline="")
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
