"""Finding corpora by name."""

import os
from pathlib import Path

from hpner.corpus.reading.folders import SETTINGS_FILES, is_a_description
from hpner.system import locations

SAMPLE = "sample"


def corpora() -> dict[str, Path]:
    """List the sample, then what `HPNER_CORPORA` and the workspace hold."""
    found = {SAMPLE: locations.SAMPLE_CORPUS}
    for folder in filter(None, [locations.corpora_folder(), locations.home() / "corpora"]):
        for path in sorted(folder.glob("[!.]*")):
            name = path.name
            while name in found:
                name = f"{path.resolve().parent.name}/{name}"
            if path.is_dir() or not (is_a_description(path.name) or path.name in SETTINGS_FILES):
                found[name] = path
    return found


def corpus_path(given: str | Path) -> Path:
    """Resolve a path that may begin with a listed corpus's name, as in sample/dev.conll."""
    path = locations.user_path(given)
    if not path.parts or os.path.lexists(path.parts[0]):
        return path
    listed = corpora().get(path.parts[0])
    return listed.joinpath(*path.parts[1:]) if listed else path
