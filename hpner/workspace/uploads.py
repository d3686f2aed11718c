"""Files on their way into the workspace, which can be read and looked at first."""

import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from hpner.corpus.files import content_digest, parts_of, read_file
from hpner.corpus.reading.options import Note, ReadOptions
from hpner.corpus.reading.shards import joined
from hpner.corpus.reading.source_file import Role
from hpner.corpus.splits import Corpus, splits_named_in
from hpner.evaluation.splits import Split
from hpner.system import locations
from hpner.system.errors import InputError, naming, shorten
from hpner.text.sentences import Sentence

_STAGING, _BRAT_FOLDER = "hpner-upload-", "brat files"
_NOT_SPLITS = ("dataset_info.json", "reading.json")
_BRAT_ENDINGS = (".txt", ".ann", ".conf", *_NOT_SPLITS)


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
    """Uploads in a folder of their own, which goes when this does."""

    def __init__(self, uploads: Sequence[tuple[str, bytes]]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix=_STAGING)
        names = [safe_file_name(name) for name, _ in uploads]
        is_brat = any(name.lower().endswith(".ann") for name in names)
        for name in names:
            if names.count(name) > 1:
                raise InputError(f"two of the files are named {shorten(name)}; rename one")
        folder = Path(self._folder.name, _BRAT_FOLDER if is_brat else "")
        with naming(folder):
            folder.mkdir(exist_ok=True)
            for name, (_, content) in zip(names, uploads, strict=True):
                if is_brat and not name.lower().endswith(_BRAT_ENDINGS):
                    raise InputError(f"{name} is no brat file; add it on its own")
                (folder / name).write_bytes(content)
        splits = joined(folder / name for name in names if name not in _NOT_SPLITS)
        self.files = [folder] if is_brat else splits

    def shown(self, message: object) -> str:
        """Word a message without the folder, which means nothing to the user."""
        return str(message).replace(f"{self._folder.name}/", "")


def safe_file_name(name: str) -> str:
    """Keep a name's last part, in characters that lead nowhere, since a browser can send any."""
    plain = re.sub(r"[^\w.+ -]", "_", re.split(r"[/\\]", name)[-1])
    return plain.encode()[-150:].decode(errors="ignore").strip(". ") or "upload"


def picked(path: str) -> list[Path]:
    """Give a file, or the splits of a folder, on the machine that runs the app."""
    return list(Corpus.open(locations.user_path(path.strip().strip("\"'"))).files.values())


def likely_splits(files: Sequence[Path]) -> list[str]:
    """Guess each file's split from its name. Failing that, test comes first: it needs no other."""
    named = [next(iter(splits_named_in(path.name)), None) for path in files]
    free = [split for split in ("test", "train", "dev") if split not in named]
    return [split or (free.pop(0) if free else "test") for split in named]


def likely_name(files: Sequence[Path]) -> str:
    """Guess a corpus's name: its folder's, or else the first file's without its split."""
    folder = files[0].resolve().parent.name
    if len(files) > 1 and not folder.startswith(_STAGING):
        return folder
    words = re.split(r"[\W_]+", files[0].name.partition(".")[0])
    return "-".join(word for word in words if word and not splits_named_in(word)) or "my-corpus"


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


def copy_splits(files: Mapping[str, Path], folder: Path) -> None:
    for split, path in files.items():
        if not path.is_file():
            for file in parts_of(path):
                copy = folder / split / file.relative_to(path if path.is_dir() else path.parent)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
        else:
            suffix = path.suffix.lower()
            is_kept = suffix in (".csv", ".json", ".jsonl", ".ndjson", ".parquet", ".tsv")
            shutil.copyfile(path, folder / f"{split}{suffix if is_kept else '.txt'}")
