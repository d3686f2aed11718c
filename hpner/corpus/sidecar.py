"""`reading.json`: the options with which the corpus files beside it are read."""

import json
from pathlib import Path

from hpner.corpus.intake import ReadOptions
from hpner.errors import InputError

SIDECAR_NAME = "reading.json"
FORMAT_VERSION = 1


def stored_options(split: Path) -> ReadOptions:
    """A brat folder's may be inside it."""
    places = (folder / SIDECAR_NAME for folder in (split, split.parent))
    path = next((place for place in places if place.is_file()), split)
    if path == split:
        return ReadOptions()
    try:
        stored = json.loads(path.read_bytes())
        if (version := stored.pop("format")) != FORMAT_VERSION:
            raise ValueError(f"they have format version {version!r}")
        return ReadOptions(**stored)
    except (AttributeError, KeyError, OSError, TypeError, ValueError) as error:
        raise InputError.at(path, None, f"these options cannot be read ({error})") from None


def sidecar_json(options: ReadOptions) -> str:
    return json.dumps({"format": FORMAT_VERSION, **options.given}, indent=1) + "\n"
