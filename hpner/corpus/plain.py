"""A file as text: UTF-8, with or without a byte order mark, unless the user names an encoding."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from hpner.errors import InputError


def read_text(path: Path, encoding: str | None = None, newline: str | None = None) -> str:
    with opened(path, encoding, newline) as file:
        return file.read().removeprefix("\ufeff")


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """One at a time, with their ends. Files that were joined have a mark at each one's start."""
    with opened(path, encoding) as file:
        yield from (line.removeprefix("\ufeff") for line in file)


@contextmanager
def opened(path: Path, encoding: str | None, newline: str | None = None) -> Iterator[TextIO]:
    try:
        with path.open(encoding=encoding or "utf-8", newline=newline) as file:
            yield file
    except UnicodeDecodeError:
        advice = "save it as UTF-8, or name its encoding, as in --encoding latin-1"
        cause = f"not valid {encoding or 'UTF-8'}; {advice}"
        raise InputError.at(path, _undecodable_line(path, encoding or "utf-8"), cause) from None
    except (LookupError, ValueError) as error:
        raise InputError.at(path, None, str(error)) from None
    except OSError as error:
        raise InputError.from_os(error, path) from None


def _undecodable_line(path: Path, encoding: str) -> int | None:
    if not path.is_file():  # a pipe can be read only once
        return None
    line = 1
    with path.open("rb") as file, suppress(UnicodeError):
        for text in codecs.iterdecode(file, encoding):
            line += text.count("\n")
    return line
