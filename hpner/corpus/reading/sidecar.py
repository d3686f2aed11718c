"""`reading.json`: the options with which the corpus files beside it are read."""

import json
from collections.abc import Mapping
from pathlib import Path

from hpner.corpus.reading.options import ReadOptions
from hpner.system import versioned

SIDECAR_NAME = "reading.json"
FORMAT_VERSION = 3  # version 2 has one encoding for all files
_FORMAT_KEY = "file_format"  # since "format" holds the version, as in every stored file
_ENCODINGS_KEY = "encodings"  # by the name of a file or brat folder


def stored_options(split: Path) -> ReadOptions:
    """Read the options that are stored beside a split, or inside it if it is a brat folder."""
    for path in (split / SIDECAR_NAME, split.parent / SIDECAR_NAME):
        if path.is_file() and path != split:
            with versioned.loaded(path, FORMAT_VERSION, "mend it, or delete it") as stored:
                encodings = stored.pop(_ENCODINGS_KEY, {})
                stored["encoding"] = encodings.get(split.name, stored.get("encoding"))
                return ReadOptions(format=stored.pop(_FORMAT_KEY, None), **stored)
    return ReadOptions()


def is_stored_in_version_1(split: Path) -> bool:
    """Say whether a split was added to a workspace when all tables were read as plain columns."""
    path = split.parent / SIDECAR_NAME
    return path.is_file() and json.loads(path.read_bytes())["format"] == 1


def sidecar_content(options: ReadOptions, encodings: Mapping[str, str] | None = None) -> bytes:
    """Write the options for all files, and the `encodings` of those that have one of their own."""
    given = {_FORMAT_KEY if key == "format" else key: each for key, each in options.given.items()}
    if encodings:
        given[_ENCODINGS_KEY] = dict(encodings)
    return versioned.dumped(FORMAT_VERSION, given, indent=1)
