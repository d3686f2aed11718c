"""Finding the sources in a folder, and guessing what they are.

A source is what is read as one: a file, a folder of brat files, or the shards of a Parquet split.
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from hpner.corpus.formats.brat import brat_files, holds_brat
from hpner.corpus.reading.folders import Entry, entries_in, is_a_description
from hpner.corpus.reading.shards import joined
from hpner.corpus.splits import splits_named_in
from hpner.system.errors import naming


def sources_in(folder: Path) -> list[Path]:
    """List the sources in a folder, and in those below it."""
    with naming(folder):
        entries = [entry.path for entry in entries_in(folder) if _may_be_data(entry)]
    if _is_one_source(folder, entries):
        return [folder]
    return sources_among(entries)


def sources_among(paths: Sequence[Path]) -> list[Path]:
    """List some files, and the sources in some folders."""
    found = [sources_in(path) if path.is_dir() else [path] for path in joined(paths)]
    return [source for sources in found for source in sources]


def _may_be_data(entry: Entry) -> bool:
    name = entry.path.name
    return not (entry.left_out or is_a_description(name) or name.lower().endswith(".conf"))


def _is_one_source(folder: Path, entries: Sequence[Path]) -> bool:
    files = [path for path in entries if not path.is_dir()]
    folders = [path for path in entries if path.is_dir()]
    suffixes = {path.suffix.lower() for path in files}
    if ".ann" in suffixes:
        return True
    if suffixes == {".parquet"} and not folders:
        are_named = any(splits_named_in(path.name) for path in files)
        return bool(splits_named_in(folder.name)) and not are_named
    if files or not folders or not all(map(holds_brat, folders)):
        return False
    # Folders of brat files are one collection, unless they are splits or cover the same texts.
    documents = [path for path in brat_files(folder) if path.suffix.lower() == ".ann"]
    inner_names = {name for path in documents for name in path.relative_to(folder).parent.parts}
    if any(map(splits_named_in, inner_names)):
        return False
    are_repeated = len({path.name for path in documents}) < len(documents)
    return bool(splits_named_in(folder.name)) or not are_repeated


def likely_splits(names: Sequence[Path]) -> list[str | None]:
    """Guess each source's split from its name, or its folders' names. None leaves it out.

    Where no name tells, test comes first, since it needs no other split.
    """
    named = [_split_of(name) for name in names]
    free = [split for split in ("test", "train", "dev") if split not in named]
    guesses = []
    for name, split in zip(names, named, strict=True):
        came_along = any(named) and len(name.parts) > 1  # in a folder, beside the splits
        guesses.append(split or (free.pop(0) if free and not came_along else None))
    return guesses


def _split_of(name: Path) -> str | None:
    return next((splits[0] for splits in map(splits_named_in, name.parts[::-1]) if splits), None)


def likely_corpus_name(names: Sequence[Path]) -> str:
    """Guess a corpus's name: its folder's, or else the first source's without its split."""
    *folders, last = names[0].parts
    plain = [folder.removesuffix(".zip") for folder in folders if not splits_named_in(folder)]
    words = [_without_splits(part.partition(".")[0]) for part in (*folders, last)]
    return next(filter(None, [*plain, *words]), "my-corpus")


def likely_system_names(names: Sequence[Path]) -> list[str]:
    """Guess the system of each source from the part of its path that the others lack.

    A file or folder that is named only for a split adds nothing, so a system's splits share a name.
    """
    shared = Path(os.path.commonpath([name.parent for name in names]))
    guesses = []
    for name in names:
        folders = name.relative_to(shared).parent.parts
        stems = [*(folder.removesuffix(".zip") for folder in folders), name.stem]
        telling = [stem for stem in stems if _without_splits(stem)]
        guesses.append("-".join(telling) or shared.name.removesuffix(".zip") or name.stem)
    return guesses


def _without_splits(name: str) -> str:
    words = re.split(r"[\W_]+", name)
    return "-".join(word for word in words if word and not splits_named_in(word))
