"""`reading.json`: the options with which the corpus files beside it are read."""

from pathlib import Path

from hpner.corpus.reading.options import ReadOptions
from hpner.system import versioned

SIDECAR_NAME = "reading.json"
FORMAT_VERSION = 1


def stored_options(split: Path) -> ReadOptions:
    """A brat folder's may be inside it."""
    places = (folder / SIDECAR_NAME for folder in (split, split.parent))
    path = next((place for place in places if place.is_file()), split)
    if path == split:
        return ReadOptions()
    with versioned.loaded(path, FORMAT_VERSION, "mend it, or delete it") as stored:
        return ReadOptions(**stored)


def sidecar_content(options: ReadOptions) -> bytes:
    return versioned.dumped(FORMAT_VERSION, options.given, indent=1)
