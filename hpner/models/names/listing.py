"""From the rows of a file to one type for each name."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from hpner.models.names.index import AMBIGUOUS, NameIndex
from hpner.models.names.name_file import read_names
from hpner.models.names.spelling import spelt
from hpner.models.renaming import Renames
from hpner.system.errors import InputError, check_type, counted, in_words, shorten

MOST_TYPES = 1_000


@dataclass(frozen=True, eq=False)
class Listing:
    """`counts` has the number of names that each type tags."""

    index: NameIndex
    counts: dict[str, int]
    types_in_file: tuple[str, ...]
    notes: list[str]


def list_names(path: Path, encoding: str | None, renames: Renames, *, ignore_case: bool) -> Listing:
    """Read a file of names. Types are renamed first, so merging two settles their shared names."""
    type_of: dict[str, str] = {}
    types_in_file = set()
    first_clash = None
    for name, given_type, line in read_names(path, encoding):
        types_in_file.add(given_type)
        if len(types_in_file) > MOST_TYPES:
            cause = f"there are over {MOST_TYPES:,} types; are the two headings swapped?"
            raise InputError.at(path, line, cause)
        type_ = (renames.get(given_type, given_type) or "").strip()
        spelling = spelt(name, ignore_case=ignore_case)
        if not spelling:
            raise InputError.at(path, line, "this name is invisible; delete the row")
        if type_ and type_of.setdefault(spelling, type_) != type_:
            example = f"{shorten(name)}, as {type_of[spelling]} and as {type_}"
            first_clash = first_clash or (line, example)
            type_of[spelling] = AMBIGUOUS

    for type_ in renames:
        check_type(type_, sorted(types_in_file), "this file's")
    counts = Counter(type_of.values())
    ambiguous = counts.pop(AMBIGUOUS, 0)
    notes = []
    if first_clash:
        line, example = first_clash
        notes.append(
            f"{path}:{line}: {counted(ambiguous, 'name')} listed under several types will not be "
            f"tagged, such as {example}. Keep one row for each, or merge the types"
        )
    if not counts:
        raise (
            InputError(notes[0]) if notes else InputError.at(path, None, "there is no name to tag")
        )
    spellings = Counter(type_.casefold() for type_ in counts)
    twins = sorted(type_ for type_ in counts if spellings[type_.casefold()] > 1)
    if twins:
        notes.append(f"{path}: types that differ only in case are kept apart: {in_words(twins)}")
    index = NameIndex.of(type_of, ignore_case=ignore_case)
    return Listing(index, dict(sorted(counts.items())), tuple(sorted(types_in_file)), notes)
