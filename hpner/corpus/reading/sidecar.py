"""`reading.json`: the options with which the corpus files beside it are read."""

from pathlib import Path

from hpner.corpus.reading.options import ReadOptions
from hpner.system import versioned

SIDECAR_NAME = "reading.json"
FORMAT_VERSION = 1


def stored_options(split: Path) -> ReadOptions:
    """Read the options that are stored beside a split, or inside it if it is a brat folder."""
    for path in (split / SIDECAR_NAME, split.parent / SIDECAR_NAME):
        if path.is_file() and path != split:
            with versioned.loaded(path, FORMAT_VERSION, "mend it, or delete it") as stored:
                return ReadOptions(**stored)
    return ReadOptions()


def sidecar_content(options: ReadOptions) -> bytes:
    return versioned.dumped(FORMAT_VERSION, options.given, indent=1)
