"""A record of the corrected splits that were downloaded, so that no promise rests on one."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from hpner.system import locations, versioned
from hpner.system.errors import InputError
from hpner.system.files import claimed, write_whole
from hpner.text.sentences import Sentence, fingerprint

FORMAT_VERSION = 1
PATIENCE_SECONDS = 30  # for another tab's write


@dataclass(frozen=True)
class _Record:
    fingerprints: tuple[str, ...] = ()


def corrections_folder() -> Path:
    return locations.home() / "corrections"


def remember(splits: Iterable[Sequence[Sentence]]) -> None:
    """Note that these splits hold corrections. The note is a digest, and gives away no text."""
    with claimed(corrections_folder(), PATIENCE_SECONDS):
        known = {*_read().fingerprints, *map(fingerprint, splits)}
        record = _Record(tuple(sorted(known)))
        write_whole(_path(), versioned.dumped(FORMAT_VERSION, asdict(record), indent=1))


def refuse_corrected(name: str, sentences: Sequence[Sentence]) -> None:
    """Refuse a downloaded split with corrections, whatever its name and format are now."""
    known = _read().fingerprints
    if known and fingerprint(sentences) in known:
        cause = "these labels were corrected with a model's output in view, which flatters models"
        raise InputError.at(name, None, f"{cause}; a promise needs the original labels")


def _read() -> _Record:
    if not _path().is_file():
        return _Record()
    return versioned.read(_path(), FORMAT_VERSION, _Record, "restore it from a copy, or delete it")


def _path() -> Path:
    return corrections_folder() / "copies.json"
