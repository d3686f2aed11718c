"""What a run has done so far, kept beside its results until it ends, to go on after a kill."""

import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path

import msgspec

from hpner.corpus.files import content_digest
from hpner.corpus.inputs.finding import Input
from hpner.corpus.reading.sidecar import SIDECAR_NAME
from hpner.models.tag_files.job import Job, Part
from hpner.system.errors import InputError, naming
from hpner.system.files import (
    claimed,
    json_digest,
    make_private_folder,
    partial_name,
    remove_if_empty,
)

FORMAT_VERSION = 1  # progress of another version is of no use, and only costs time
_TABLES = """
CREATE TABLE IF NOT EXISTS parts (key, number, content, PRIMARY KEY (key, number));
CREATE TABLE IF NOT EXISTS finished (key PRIMARY KEY, job, name, digest, last_part);
"""


class Progress:
    """Parts of results, each under a key of the job and of its file as that then was."""

    def __init__(self, database: sqlite3.Connection, job: Job, inputs: Sequence[Input]) -> None:
        self._database = database
        self._job = job
        self._inputs = inputs
        sidecar_of = cache(_sidecar_of)
        self._keys = [_key(job, source, sidecar_of(source.path.parent)) for source in inputs]

    def finished(self) -> dict[int, tuple[str, Part]]:
        """Give each finished file's place, with its result's digest and its last part's notes."""
        stored = self._database.execute("SELECT key, digest, last_part FROM finished")
        by_key = {key: (digest, last_part) for key, digest, last_part in stored}
        found = {}
        for place, key in enumerate(self._keys):
            if key in by_key:
                digest, last_part = by_key[key]
                part = msgspec.msgpack.decode(last_part, type=Part)
                part.source = place
                found[place] = digest, part
        return found

    def digests_written(self) -> set[str]:
        """Give the digest of each result of this job, even if its file has changed since."""
        query = "SELECT digest FROM finished WHERE job = ?"
        return {digest for (digest,) in self._database.execute(query, [self._job.key])}

    def has(self, place: int, number: int) -> bool:
        query = "SELECT 1 FROM parts WHERE key = ? AND number = ?"
        return bool(self._database.execute(query, [self._keys[place], number]).fetchone())

    def add(self, part: Part) -> None:
        """Keep a part's content. One that an earlier run has left stays as it is."""
        values = self._keys[part.source], part.number, part.content
        self._database.execute("INSERT OR IGNORE INTO parts VALUES (?, ?, ?)", values)

    def finish(self, last_part: Part, digest: str = "") -> None:
        place = last_part.source
        summary = Part(place, notes=last_part.notes, ids=last_part.ids)
        values = self._keys[place], self._job.key, self._inputs[place].name, digest
        query = "INSERT OR REPLACE INTO finished VALUES (?, ?, ?, ?, ?)"
        self._database.execute(query, [*values, msgspec.msgpack.encode(summary)])

    def contents(self, place: int) -> Iterator[bytes]:
        query = "SELECT content FROM parts WHERE key = ? ORDER BY number"
        return (content for (content,) in self._database.execute(query, [self._keys[place]]))

    def drop_contents(self, place: int) -> None:
        self._database.execute("DELETE FROM parts WHERE key = ?", [self._keys[place]])

    def save(self) -> None:
        self._database.commit()

    def forget(self, names: Iterable[str] | None = None) -> None:
        """Forget these files, or all. What a killed run has done with other files stays."""
        self._database.execute("DELETE FROM parts")
        if names is None:
            self._database.execute("DELETE FROM finished")
        else:
            self._database.executemany("DELETE FROM finished WHERE name = ?", zip(names))
        self.save()


def _key(job: Job, source: Input, sidecar: str) -> str:
    """Know a file by all that a write changes. A pipe is never the same as an earlier one."""
    if source.is_stream or source.fault:
        return os.urandom(16).hex()
    stamp = source.stamp or content_digest(source.path)  # a brat folder has none
    return json_digest([job.key, source.name, source.folder is None, stamp, sidecar])


def _sidecar_of(folder: Path) -> str:
    path = folder / SIDECAR_NAME
    with naming(path):
        return path.read_bytes().hex() if path.is_file() else ""


@contextmanager
def kept_progress(
    job: Job, inputs: Sequence[Input], out: Path, places: Iterable[Path]
) -> Iterator[Progress]:
    """Open the progress that is kept for the first of the `places` that no other run is using."""
    with ExitStack() as stack:
        folder = _claim_one(stack, places, out)
        path = folder / f"progress-{FORMAT_VERSION}.sqlite"
        try:
            with closing(_opened(path)) as database:
                try:
                    yield Progress(database, job, inputs)
                finally:
                    database.rollback()
                    query = "SELECT 1 FROM parts UNION ALL SELECT 1 FROM finished"
                    if not database.execute(query).fetchone():
                        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        except sqlite3.Error as error:
            cause = f"the run's progress cannot be kept ({error})"
            raise InputError.at(out, None, f"{cause}; make room, or delete {folder}") from None


def _claim_one(stack: ExitStack, places: Iterable[Path], out: Path) -> Path:
    refusal = None
    for place in places:
        folder = place.with_name(partial_name(place.name))
        with naming(out):
            if not folder.parent.exists():  # a run that writes nothing leaves no folder
                stack.callback(remove_if_empty, folder.parent)
            make_private_folder(folder)
        stack.callback(remove_if_empty, folder)  # on Windows it holds its lock until that is freed
        try:
            stack.enter_context(claimed(folder, called=out))
        except InputError as error:
            refusal = error
        else:
            return folder
    assert refusal
    raise refusal


def _opened(path: Path) -> sqlite3.Connection:
    """Open the database, or a new one in place of one that is damaged."""
    database = sqlite3.connect(path)
    try:
        database.executescript(_TABLES)
        is_whole = database.execute("PRAGMA quick_check").fetchone() == ("ok",)
    except sqlite3.OperationalError:  # such as a full disk
        database.close()
        raise
    except sqlite3.DatabaseError:
        is_whole = False
    if not is_whole:
        database.close()
        path.unlink()
        return _opened(path)
    database.execute("CREATE INDEX IF NOT EXISTS names ON finished (name)")
    database.execute("PRAGMA journal_mode = TRUNCATE")
    return database
