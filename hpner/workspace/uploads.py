"""Files on their way into the workspace, which can be read and looked at first."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from hpner.corpus.files import content_digest, parts_of, read_file
from hpner.corpus.reading.folders import SETTINGS_FILES
from hpner.corpus.reading.options import Note, ReadOptions
from hpner.corpus.reading.source_file import Role
from hpner.corpus.splits import Corpus
from hpner.evaluation.splits import Split
from hpner.system.errors import InputError, printable
from hpner.text.sentences import Sentence
from hpner.workspace import sources, unpacking

_STAGING = "hpner-upload-"
_BRAT_FOLDER = Path("brat files")
_BRAT_ENDINGS = (".txt", ".ann", ".conf", *SETTINGS_FILES)


@dataclass(frozen=True, eq=False)
class Read:
    sentences: list[Sentence]
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class _Gold:
    """A split as the key of a cache."""

    digest: str
    name: str
    split: Split = field(compare=False)


class Staged:
    """Uploads in a folder of their own, which goes when this does. `files` are their sources.

    An upload's name may lead through folders, and a zip archive is unpacked.
    """

    def __init__(self, uploads: Sequence[tuple[str, bytes]]) -> None:
        self._temporary = tempfile.TemporaryDirectory(prefix=_STAGING)
        self.folder = Path(self._temporary.name)
        places = _with_brat_files_together([unpacking.place_of(name) for name, _ in uploads])
        contents = [content for _, content in uploads]
        unpacking.write_out(list(zip(places, contents, strict=True)), self.folder)
        tops = dict.fromkeys(place.parts[0] for place in places)
        chosen = [self.folder / name for name in tops if name not in SETTINGS_FILES]
        self.files = sources.sources_among(chosen)


def _with_brat_files_together(places: list[Path]) -> list[Path]:
    """Put the brat files that came in no folder into one, since they are read together."""
    loose = {p for p in places if len(p.parts) == 1 and not unpacking.is_an_archive(p.name)}
    if not any(place.suffix.lower() == ".ann" for place in loose):
        return places
    for place in sorted(loose):
        if not place.name.lower().endswith(_BRAT_ENDINGS):
            raise InputError(f"{place} is no brat file; put the brat files in a zip archive")
    return [_BRAT_FOLDER / place if place in loose else place for place in places]


def without_staging_folders(message: str) -> str:
    """Name each upload in a message as the user knows it."""
    start = re.escape(printable(str(Path(tempfile.gettempdir(), _STAGING))))
    return re.sub(rf"{start}\w+[/\\]?", "", message)


def read(path: Path, options: ReadOptions, role: Role = "gold") -> Read:
    return _read(path, options, role, content_digest(path))


def read_predictions(path: Path, options: ReadOptions, split: Split) -> Read:
    """Read predictions as those for one split, whose texts answers that came alone then take."""
    return _read_predictions(
        path, options, _Gold(split.digest, split.name, split), content_digest(path)
    )


def read_corpus(path: Path) -> dict[str, Read]:
    return {split: read(file, ReadOptions()) for split, file in Corpus.open(path).files.items()}


@lru_cache(maxsize=6)
def _read(path: Path, options: ReadOptions, role: Role, _content: str) -> Read:
    notes: list[Note] = []
    return Read(read_file(path, replace(options, hear=notes.append), role), tuple(notes))


@lru_cache(maxsize=24)
def _read_predictions(path: Path, options: ReadOptions, gold: _Gold, _content: str) -> Read:
    notes: list[Note] = []
    options = replace(options, hear=notes.append)
    return Read(read_file(path, options, "predictions", gold.split.sentences), tuple(notes))


def copy_split(path: Path, split: str, folder: Path) -> Path:
    """Copy a source into a corpus's folder, under a name that says its split."""
    if path.is_file():
        suffix = path.suffix.lower()
        is_kept = suffix in (".csv", ".json", ".jsonl", ".ndjson", ".parquet", ".tsv")
        return shutil.copyfile(path, folder / f"{split}{suffix if is_kept else '.txt'}")
    for file in parts_of(path):
        copy = folder / split / file.relative_to(path if path.is_dir() else path.parent)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return folder / split
