"""Knowing a downloaded split with corrections again, so that no promise rests on one.

The file bears a mark, which goes wherever it does. The workspace also keeps digests of the
corrected sentences, which outlast a conversion that drops the mark. Both outlast edits.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

from hpner.system import locations, versioned
from hpner.system.errors import InputError, naming
from hpner.system.files import claimed, write_whole
from hpner.text.sentences import Sentence, fingerprint

FORMAT_VERSION = 1
PATIENCE_SECONDS = 30  # for another tab's write
_MARK = "corrected-in-hpner"
_BYTES_AT_ONCE = 2**20
_CAUSE = (
    "these labels were corrected with a model's output in view, which flatters models; "
    "a promise needs the original labels"
)


@dataclass(frozen=True)
class _Record:
    fingerprints: tuple[str, ...] = ()


def corrections_folder() -> Path:
    return locations.home() / "corrections"


def with_mark(text: str, suffix: str) -> str:
    """Give a file's text with the mark: in a comment above columns, or in each record."""
    if suffix != ".jsonl":
        return f"# labels = {_MARK}\n{text}"
    lines = []
    for line in text.splitlines():
        record = json.loads(line)
        record.setdefault("meta", {})["labels"] = _MARK
        lines.append(f"{json.dumps(record)}\n")
    return "".join(lines)


def remember(
    corrected: Iterable[Sequence[Sentence]], originals: Iterable[Sequence[Sentence]]
) -> None:
    """Note what only the corrected splits hold. The note has digests, and no text."""
    new = set[str]().union(*map(_fingerprints, corrected))
    new.difference_update(*map(_fingerprints, originals))
    with claimed(corrections_folder(), PATIENCE_SECONDS):
        record = _Record(tuple(sorted(new.union(_read().fingerprints))))
        write_whole(_path(), versioned.dumped(FORMAT_VERSION, asdict(record), indent=1))


def refuse_corrected(name: str, sentences: Sequence[Sentence]) -> None:
    """Refuse text that holds a correction from one of this workspace's downloads."""
    known = _read().fingerprints
    if known and not _fingerprints(sentences).isdisjoint(known):
        raise InputError.at(name, None, _CAUSE)


def refuse_marked(name: str, path: Path) -> None:
    """Refuse a file that bears the mark anywhere, as it may after it is joined to another."""
    if not path.is_file():  # a download is no folder, and a pipe can be read only once
        return
    mark = _MARK.encode()
    window = b""
    with naming(path), path.open("rb") as file:
        for block in iter(partial(file.read, _BYTES_AT_ONCE), b""):
            window = window[-len(mark) :] + block.replace(b"\0", b"")  # it may now be UTF-16
            if mark in window:
                raise InputError.at(name, None, _CAUSE)


def _fingerprints(sentences: Sequence[Sentence]) -> set[str]:
    """Digest the whole, and each two neighbours. A lone sentence may recur in an innocent file."""
    return {fingerprint(sentences), *map(fingerprint, pairwise(sentences))}


def _read() -> _Record:
    if not _path().is_file():
        return _Record()
    return versioned.read(_path(), FORMAT_VERSION, _Record, "restore it from a copy, or delete it")


def _path() -> Path:
    return corrections_folder() / "copies.json"
