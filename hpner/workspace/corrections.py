"""Storing a corpus's corrections. Each change reads the file again under a lock, for other tabs."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

from hpner.corpus.corrections.copies import PATIENCE_SECONDS, corrections_folder
from hpner.corpus.corrections.correction import Correction, Edit, changed_meanwhile
from hpner.evaluation.corrected_splits import CorrectedSplit, corrected
from hpner.evaluation.splits import Split
from hpner.system import locations, versioned
from hpner.system.errors import InputError, naming
from hpner.system.files import claimed, digest, remove, write_whole

FORMAT_VERSION = 1
FILE_NAME = "corrections.json"


@dataclass(frozen=True)
class _Stored:
    corrections: tuple[Correction, ...]


def of(corpus: Path) -> tuple[Correction, ...]:
    """Give a corpus's corrections, the oldest first."""
    path = _folder(corpus) / FILE_NAME
    if not path.is_file():
        return ()
    with naming(path):
        return _read(path, digest(path.read_bytes()))


def make(shown: CorrectedSplit, index: int, edit: Edit) -> Correction | None:
    """Correct a sentence of a split as the user saw it, unless those words have changed since."""
    correction = shown.correction_for(index, edit)
    if correction is None:
        return None
    with _changing(shown.corpus.path) as corrections:
        sentence = corrected(shown, corrections).sentences[index]
        if not correction.fits(sentence):
            raise changed_meanwhile(sentence)
        corrections.append(correction)
    return correction


def undo(split: Split, correction_id: str) -> None:
    """Take a correction back, unless a later one builds on it."""
    with _changing(split.corpus.path) as corrections:
        rest = [each for each in corrections if each.id != correction_id]
        set_aside = corrected(split, corrections).layered.set_aside
        for each in corrected(split, rest).layered.set_aside:
            if each not in set_aside:
                later = each.correction.in_words
                raise InputError(f"A later correction builds on this one: {later}. Undo it first.")
        corrections[:] = rest


def discard(corpus: Path, correction_ids: Collection[str]) -> None:
    """Delete corrections that no longer fit the files."""
    with _changing(corpus) as corrections:
        corrections[:] = [each for each in corrections if each.id not in correction_ids]


def forget(corpus: Path) -> None:
    """Delete the corrections of a corpus that is removed, since they hold some of its text."""
    if _folder(corpus).exists():
        remove(_folder(corpus))


@contextmanager
def _changing(corpus: Path) -> Iterator[list[Correction]]:
    """Give the corrections as they now are, and store what the block leaves in the list."""
    with claimed(corrections_folder(), PATIENCE_SECONDS):
        corrections = list(of(corpus))
        yield corrections
        content = versioned.dumped(FORMAT_VERSION, asdict(_Stored(tuple(corrections))))
        write_whole(_folder(corpus) / FILE_NAME, content)


@lru_cache(4)
def _read(path: Path, _content: str) -> tuple[Correction, ...]:
    advice = "restore it from a copy, or move it away to begin again with no corrections"
    return versioned.read(path, FORMAT_VERSION, _Stored, advice).corrections


def _folder(corpus: Path) -> Path:
    """Give the folder for a corpus. It goes by name, so the corpus and the workspace may move."""
    if corpus == locations.SAMPLE_CORPUS:
        return corrections_folder() / "sample"
    is_added = corpus.parent.resolve() == (locations.home() / "corpora").resolve()
    return corrections_folder() / ("added" if is_added else "listed") / corpus.name
