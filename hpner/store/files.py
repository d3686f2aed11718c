"""Writing a file or a folder so that a crash or a full disk leaves the old one or the new one."""

import os
import re
import tempfile
import threading
from collections.abc import Collection, Container, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hpner.errors import InputError


def write_whole(path: Path, content: bytes | Iterable[bytes]) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError.from_os(error, path) from None


def remove_partials(paths: Collection[Path]) -> None:
    """What `write_whole` had written of these files when its process was killed."""
    for folder in {path.parent for path in paths}:
        for partial in folder.glob(".*.*-*"):
            name = re.fullmatch(r"\.(.+)\.\d+-\d+", partial.name)
            if name and folder / name[1] in paths:
                partial.unlink(missing_ok=True)


@contextmanager
def new_folder(
    folder: Path, *, replacing: bool = False, last: Container[str] = (), beside: Container[str] = ()
) -> Iterator[Path]:
    """Fill the folder that this yields. It then appears whole, or not at all.

    An empty folder stays, since a shell may be in it, and the files named in `last` enter it last.
    What is named in `beside` does not count as content.
    """
    try:
        (place := folder.resolve()).parent.mkdir(parents=True, exist_ok=True)
        is_empty = place.is_dir() and all(path.name in beside for path in place.iterdir())
        with tempfile.TemporaryDirectory(
            prefix=".", dir=place if is_empty else place.parent
        ) as scratch:
            (partial := Path(scratch) / "new").mkdir()
            yield partial
            if is_empty:
                for path in sorted(partial.iterdir(), key=lambda path: path.name in last):
                    path.rename(place / path.name)
                return
            if replacing and place.exists():
                place.rename(Path(scratch) / "old")
            partial.rename(place)
    except OSError as error:
        raise InputError.from_os(error, folder) from None
