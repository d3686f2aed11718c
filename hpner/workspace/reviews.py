"""Stored reviews. Only the marks ever change, and each change is made under the folder's lock."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from hpner.evaluation.verifying import sheets, verdicts
from hpner.evaluation.verifying.review import Mark, Review
from hpner.evaluation.verifying.sampling import Found
from hpner.models import registry
from hpner.models.model import Model
from hpner.models.verified_point import VerifiedPoint
from hpner.system import locations, versioned
from hpner.system.errors import InputError, encodable, naming, shorten
from hpner.system.files import claimed, new_folder, write_whole
from hpner.text.rows import Row
from hpner.workspace import review_tries

FORMAT_VERSION = 1
# The file that holds a sample, in each of the workspace's folders. An audit's has its first marks.
_SAMPLE_NAMES = {"reviews": "review.json", "audits": "audit.json"}
_MARKS_NAME, _MENTIONS_NAME, _MODEL_FOLDER = "marks.json", "mentions.json", "model"
_ADVICE = "restore it from a backup, or remove the review"
_PATIENCE_SECONDS = 30

_StoredRow = tuple[str, int, int, str, str, float | None]


class Change(NamedTuple):
    """A new mark for an item, from one who last saw the `old` one. None takes a mark back."""

    place: int
    old: Mark
    new: Mark


@dataclass(frozen=True)
class _Marks:
    marks: tuple[Mark, ...]


def listed() -> dict[str, Path]:
    """Give the reviews' folders by name, the one last worked on first."""
    samples = [
        path
        for top, name in _SAMPLE_NAMES.items()
        for path in (locations.home() / top).glob(f"[!.]*/{name}")
    ]
    folders = {path.parent.name: path.parent for path in reversed(samples)}
    return dict(sorted(folders.items(), key=lambda pair: -pair[1].stat().st_mtime_ns))


def is_taken(name: str) -> bool:
    return any((locations.home() / top / name).exists() for top in _SAMPLE_NAMES)


def store(name: str, review: Review, found: Found, model: Model) -> None:
    """Store a new review with a copy of its model, which may be retrained or removed meanwhile."""
    sample = asdict(review)
    del sample["marks"]
    rows = [(encodable(str(row.document)), *row[1:-1]) for row in found.rows]
    mentions = {"rows": rows, "examples": found.examples}
    with new_folder(locations.home() / "reviews" / name) as folder:
        (folder / _MODEL_FOLDER).mkdir()
        model.save(folder / _MODEL_FOLDER)
        write_whole(folder / _MENTIONS_NAME, versioned.dumped(FORMAT_VERSION, mentions))
        write_whole(folder / _SAMPLE_NAMES["reviews"], versioned.dumped(FORMAT_VERSION, sample))
        _write_marks(folder, review)


def read(name: str) -> Review:
    path = _sample_path(name)
    with naming(path):
        status = path.stat()
    review = _sample(path, status.st_mtime_ns, status.st_ino)
    marks_path = path.with_name(_MARKS_NAME)
    if not (review.plan or marks_path.exists()):
        return review.with_marks(review.marks)
    with versioned.loaded(marks_path, FORMAT_VERSION, _ADVICE) as content:
        return review.with_marks(versioned.converted(content, _Marks).marks)


def readable() -> tuple[dict[str, Review], list[InputError]]:
    """Open every review, and say why the others do not open."""
    opened, faults = {}, []
    for name in listed():
        try:
            opened[name] = read(name)
        except InputError as fault:
            faults.append(fault)
    return opened, faults


def change_marks(name: str, changes: Iterable[Change]) -> list[Change]:
    """Save marks at once. Give back those for items that another has meanwhile marked otherwise."""
    folder = _sample_path(name).parent
    refused = []
    with claimed(folder, _PATIENCE_SECONDS):
        review = read(name)
        marks = list(review.marks)
        for change in changes:
            if marks[change.place] in (None, change.old, change.new):
                marks[change.place] = change.new
            else:
                refused.append(change)
        _write_marks(folder, review.with_marks(marks))
    return refused


def take_sheet(name: str, path: Path) -> None:
    """Finish a review with the marks in a sheet. If the sheet is refused, none is taken."""
    with claimed(_sample_path(name).parent, _PATIENCE_SECONDS):
        marks = sheets.read_sheet(read(name), path)
        change_marks(name, [Change(place, None, mark) for place, mark in marks.items()])


def related(review: Review) -> dict[str, Review]:
    """Find the reviews of the same model on the same collection, which may include this one."""
    if not review.plan:
        return {}
    subject = review.plan.identity, review.plan.collection.fingerprint
    return {
        name: other
        for name, other in readable()[0].items()
        if other.plan and (other.plan.identity, other.plan.collection.fingerprint) == subject
    }


def conclude(review: Review) -> VerifiedPoint:
    """Give a finished review's operating point, which counts other tries at its promise."""
    other_risks = review_tries.other_risks(review.plan) if review.plan else []
    return verdicts.conclude(review, other_risks)


def found_in(name: str) -> Found:
    """Give all the mentions of a review's collection, as they were when it began."""
    path = _sample_path(name).with_name(_MENTIONS_NAME)
    with versioned.loaded(path, FORMAT_VERSION, _ADVICE) as content:
        rows = msgspec.convert(content["rows"], list[_StoredRow])
        examples = msgspec.convert(content["examples"], dict[int, str], str_keys=True)
    return Found([Row(*row, promised=False) for row in rows], examples)


def model_of(name: str) -> Model:
    """Open the very model whose mentions were marked."""
    plan = read(name).plan
    folder = _sample_path(name).with_name(_MODEL_FOLDER)
    model = registry.open_model(folder)
    if not plan or model.identity != plan.identity:
        cause = "this is no longer the model that was reviewed, so the promise is not for it"
        raise InputError.at(folder, None, f"{cause}; start a new review")
    return model


def _sample_path(name: str) -> Path:
    if name == Path(name).name and not name.startswith("."):
        for top, file_name in _SAMPLE_NAMES.items():
            path = locations.home() / top / name / file_name
            if path.exists():
                return path
    known = ", ".join(listed()) or "none"
    raise InputError(f"there is no review {shorten(name)}; the workspace has {known}")


@lru_cache(maxsize=64)
def _sample(path: Path, _changed_at: int, _inode: int) -> Review:
    return versioned.read(path, FORMAT_VERSION, Review, _ADVICE)


def _write_marks(folder: Path, review: Review) -> None:
    if review.plan and review.marked:
        review_tries.note(review.plan)
    write_whole(folder / _MARKS_NAME, versioned.dumped(FORMAT_VERSION, {"marks": review.marks}))
