"""A file as text: UTF-8, with or without a byte order mark, unless the user names an encoding."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from hpner.errors import InputError


def read_text(path: Path, encoding: str | None = None, newline: str | None = None) -> str:
    try:
        with path.open(encoding=encoding or "utf-8", newline=newline) as file:
            return file.read().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        name = encoding or "UTF-8"
        advice = "save it as UTF-8, or give a command its encoding, as in --encoding latin-1"
        cause = f"not valid {name}; {advice}"
        raise InputError.at(path, line, cause) from None
    except (LookupError, ValueError) as error:
        raise InputError.at(path, None, str(error)) from None
    except OSError as error:
        raise InputError.from_os(error, path) from None


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """One at a time, with their ends. Files that were joined have a mark at each one's start."""
    with opened(path, encoding) as file:
        yield from (line.removeprefix("\ufeff") for line in file)


@contextmanager
def opened(path: Path, encoding: str | None, newline: str | None = None) -> Iterator[TextIO]:
    try:
        with path.open(encoding=encoding or "utf-8", newline=newline) as file:
            yield file
    except (LookupError, OSError, ValueError) as error:
        read_text(path, encoding)  # it finds the line at fault
        raise InputError.at(path, None, str(error)) from None
