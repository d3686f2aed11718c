"""Windows's rules for open files, imposed on Linux by the fixture `windows_rules`."""

import errno
import os
from contextlib import suppress
from pathlib import Path

import filelock
import psutil
import pytest

from hpner.system import windows


def files_in_use():
    """The files that this process and its children have open or mapped."""
    paths = set()
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        with suppress(psutil.Error, OSError):
            paths |= {file.path for file in process.open_files()}
            maps = Path(f"/proc/{process.pid}/maps").read_text()  # psutil's list is far slower
            paths |= {line[line.find("/") :] for line in maps.splitlines()}
    return paths


def refusing(change):
    """Wrap a function of `os`, to refuse a file that is in use, or a folder above one."""

    def changed(*paths, dir_fd=None):
        in_use = files_in_use()
        folder = "." if dir_fd is None else f"/proc/self/fd/{dir_fd}"
        for path in paths:
            place = str(Path(folder, path).parent.resolve() / Path(path).name)
            if any(each == place or each.startswith(f"{place}/") for each in in_use):
                raise PermissionError(errno.EACCES, "Access is denied", str(path))
        return change(*paths) if dir_fd is None else change(*paths, dir_fd=dir_fd)

    return changed


@pytest.fixture
def windows_rules(monkeypatch):
    if not psutil.LINUX:
        pytest.skip("it reads /proc")
    unlink, release = os.unlink, filelock.FileLock.release
    for name in ("rename", "replace", "remove", "unlink"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))

    def release_and_delete(lock, force=False):
        """There filelock deletes a freed lock. Here that is safe only while it is still held."""
        if lock.is_locked and (force or lock.lock_counter == 1):
            with suppress(FileNotFoundError):
                unlink(lock.lock_file)
        release(lock, force)

    monkeypatch.setattr(filelock.FileLock, "release", release_and_delete)
    monkeypatch.setattr(windows, "IS_WINDOWS", True)
