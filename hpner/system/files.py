"""Writing so that a crash, a full disk or a second writer leaves the old content or the new."""

import hashlib
import json
import os
import shutil
import stat
import threading
from collections.abc import Collection, Container, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from hpner.system import locations, windows
from hpner.system.errors import InputError, naming, printable

_LOCK, _PARTIAL = ".hpner-lock", ".hpner-partial"
_OWNER_ONLY = 0o700


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def json_digest(content: object) -> str:
    return digest(json.dumps(content).encode())


def written(path: Path) -> tuple[int, ...]:
    """Give what any write to a file changes. On Windows, `st_ctime` is only when it was made."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def prepare_workspace_for(path: Path) -> None:
    """Make the workspace, for its owner alone, if `path` lies in it and it is new.

    Call it before anything that makes missing folders, as a `FileLock` does. An empty folder
    counts as new, and one that holds anything keeps its mode.
    """
    # `Path.resolve` would raise a RuntimeError at a loop of links.
    workspace = Path(os.path.realpath(locations.home()))
    if not Path(os.path.realpath(path)).is_relative_to(workspace):
        return
    workspace.mkdir(_OWNER_ONLY, parents=True, exist_ok=True)
    with suppress(OSError):  # it may be another user's, or on a disk that has no modes
        is_everyones = workspace.stat().st_mode & stat.S_ISVTX  # as /tmp is
        if not is_everyones and not any(workspace.iterdir()):
            workspace.chmod(_OWNER_ONLY)


def write_whole(path: Path, content: bytes | Iterable[bytes]) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}{_PARTIAL}")
    with naming(path):
        prepare_workspace_for(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
                file.flush()
                os.fsync(file.fileno())
            _move(partial, path)
        finally:
            partial.unlink(missing_ok=True)


def remove_partials(folder: Path, names: Container[str] | None = None) -> None:
    """Remove what a killed process had written in a folder, of these files or of anything."""
    if names is None:
        shutil.rmtree(folder / partial_name(folder.resolve().name), ignore_errors=True)
    for partial in folder.glob(f".*.*-*{_PARTIAL}"):
        if partial.is_file() and (names is None or partial.stem[1:].rpartition(".")[0] in names):
            partial.unlink(missing_ok=True)


def contents(folder: Path) -> set[str]:
    """List the names in a folder, without those of a write that is under way or was cut short."""
    with naming(folder):
        place = folder.resolve()
        names = {path.name for path in place.iterdir()} if place.exists() else set()
    return {name for name in names if not name.endswith((_LOCK, _PARTIAL))}


def nearest_existing(path: Path) -> Path:
    return next(place for place in (path, *path.absolute().parents) if place.exists())


def check_writable(folder: Path) -> None:
    """Refuse a folder that cannot be written. Call it before long work, which would be lost."""
    with naming(folder):
        nearest = nearest_existing(folder)
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        which = "this" if nearest == folder else nearest
        raise InputError.at(folder, None, f"{which} is not a folder that you can write to")


@contextmanager
def claimed(folder: Path, patience: float = 0, *, called: Path | None = None) -> Iterator[None]:
    """Keep other threads and processes out of a folder. A thread may claim again what it holds."""
    lock = _lock_of(folder)
    with naming(called or folder):
        prepare_workspace_for(folder)
        is_new = not folder.exists()
        try:
            lock.acquire(patience)
        except Timeout:
            cause = "another run is writing here; wait for it, or choose another folder"
            raise InputError.at(called or folder, None, cause) from None
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            with suppress(OSError):  # Windows refuses, and there the release deletes it
                Path(lock.lock_file).unlink()
        lock.release()
        if is_new:
            remove_if_empty(folder)


@contextmanager
def new_folder(
    folder: Path,
    *,
    replacing: bool = False,
    last: Container[str] = (),
    beside: Collection[str] = (),
) -> Iterator[Path]:
    """Fill the folder that this yields. It then appears whole, or not at all.

    An empty folder stays, since a shell or a mount may be on it, and the files named in `last`
    enter it last. What is named in `beside` does not count as content.
    """
    with naming(folder), ExitStack() as claims:
        prepare_workspace_for(folder)
        place = folder.resolve()
        exists = place.is_dir()
        if exists:
            claims.enter_context(claimed(folder))
        is_empty = exists and contents(place) <= set(beside)
        if not (is_empty or replacing) and place.exists():
            raise InputError.at(folder, None, "something is already here")
        scratch = (place if is_empty else place.parent) / partial_name(place.name)
        claims.callback(remove_if_empty, scratch)
        claims.enter_context(claimed(scratch, called=folder))
        partial = scratch / "new"
        shutil.rmtree(partial, ignore_errors=True)  # what a killed writer left
        claims.callback(shutil.rmtree, partial, ignore_errors=True)
        # What replaces a private folder is private too.
        partial.mkdir(place.stat().st_mode if exists else 0o777)
        try:
            yield partial
        except InputError as error:  # the scratch folder means nothing to the user
            message = str(error).replace(printable(str(partial)), str(folder))
            raise InputError(message) from None
        if is_empty:
            for path in sorted(partial.iterdir(), key=lambda path: path.name in last):
                _move(path, place / path.name)
        elif exists:
            _swap(partial, place)
        else:
            _move(partial, place)  # it fails if another has written there meanwhile


def remove(path: Path) -> None:
    """Remove a file, or a folder at once, so that no half of it is read. It needs no free space."""
    with naming(path):
        if path.is_symlink() or not path.is_dir():
            windows.when_free(path.unlink)
            return
        if (path / _LOCK).exists():
            with claimed(path):  # refuses, unless its writer is dead
                pass
        hidden = path.with_name(f".{os.urandom(6).hex()}{_PARTIAL}")
        _move(path, hidden)
        windows.when_free(lambda: shutil.rmtree(hidden))


def partial_name(name: str) -> str:
    """Name the hidden folder for the unfinished work on a file or a folder."""
    return f".{digest(os.fsencode(name))[:12]}{_PARTIAL}"


def make_private_folder(folder: Path) -> None:
    prepare_workspace_for(folder)
    folder.mkdir(_OWNER_ONLY, parents=True, exist_ok=True)


def _lock_of(folder: Path) -> BaseFileLock:
    return FileLock(folder.resolve() / _LOCK, is_singleton=True)


def _move(path: Path, place: Path) -> None:
    windows.when_free(lambda: path.replace(place))


def _swap(new: Path, place: Path) -> None:
    """Swap by two renames, for want of a portable call. A kill between leaves `NAME.old-…`."""
    if windows.IS_WINDOWS:
        # Our open lock would stop the rename, as will that of another writer who now takes it.
        _lock_of(place).release(force=True)
    old = place.with_name(f"{place.name}.old-{os.urandom(4).hex()}")
    _move(place, old)
    try:
        _move(new, place)
    except BaseException:
        _move(old, place)
        raise
    _move(old, new)  # into the scratch folder, which is cleared


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
