"""A file as text, in the encoding that its byte order mark or the user names, or else UTF-8."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TextIO, cast

from hpner.system.errors import InputError, naming

STANDARD_INPUT = Path("<standard input>")
_BYTES_CHECKED = 8192
_CHARACTERS_READ = 100_000
_MARKS = {
    codecs.BOM_UTF8: "UTF-8",
    codecs.BOM_UTF32_LE: "UTF-32-LE",  # before UTF-16's, with which it starts
    codecs.BOM_UTF32_BE: "UTF-32-BE",
    codecs.BOM_UTF16_LE: "UTF-16-LE",
    codecs.BOM_UTF16_BE: "UTF-16-BE",
}
_BINARY_STARTS = {
    b"PK\x03\x04": "a zip archive, a document or a spreadsheet; unpack it, or save as text or CSV",
    b"\x1f\x8b": "compressed; unpack it",
    b"%PDF-": "a PDF; save its text as a plain text file",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
_BINARY = "this is a binary file, not text"


class NotTextError(InputError):
    """The error for bytes that are not text, which no other format of text would read either."""


def read_text(path: Path, encoding: str | None = None, newline: str | None = None) -> str:
    with opened(path, encoding, newline) as file:
        return file.read().removeprefix("\ufeff")


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Give lines with their ends, and without the byte order marks that joined files have."""
    return chain.from_iterable(_lists_of_lines(path, encoding))


def _lists_of_lines(path: Path, encoding: str | None) -> Iterator[list[str]]:
    with opened(path, encoding) as file:
        for lines in iter(partial(file.readlines, _CHARACTERS_READ), []):
            has_marks = "\ufeff" in "".join(lines)
            yield [line.removeprefix("\ufeff") for line in lines] if has_marks else lines


def read_parts(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Give a text in parts of a bounded size, with its own line ends and no byte order mark."""
    with opened(path, encoding, newline="") as text:
        yield text.read(1).removeprefix("\ufeff")
        yield from iter(partial(text.read, _CHARACTERS_READ), "")


def start_of_input() -> bytes:
    """Give the first bytes of standard input, and leave them to be read."""
    return _bytes_of(STANDARD_INPUT).peek()


def _bytes_of(path: Path) -> io.BufferedReader:
    if path != STANDARD_INPUT:
        return io.BufferedReader(io.FileIO(path), _BYTES_CHECKED)
    if sys.stdin is None:
        raise InputError.at(path, None, "it is closed")
    return cast(io.BufferedReader, sys.stdin.buffer)


@contextmanager
def opened(path: Path, encoding: str | None, newline: str | None = None) -> Iterator[TextIO]:
    """Open a file or a pipe as text. A byte order mark outranks `encoding`, and stays in the text.

    Messages advise --encoding only if `encoding` is None, so a reader that has no such option
    passes "UTF-8".
    """
    with naming(path), _bytes_of(path) as file:
        start = file.peek()  # it consumes nothing, and a pipe can be read only once
        encoding = next((_MARKS[mark] for mark in _MARKS if start.startswith(mark)), encoding)
        try:
            refuse_binary(path, start, encoding)
            with io.TextIOWrapper(file, encoding or "UTF-8", newline=newline) as text:
                yield text
        except InputError:  # a ValueError too, but one that already names the file
            raise
        except UnicodeDecodeError:
            raise _undecodable(path, encoding) from None
        except (LookupError, ValueError) as error:
            raise InputError.at(path, None, str(error)) from None


def refuse_binary(path: Path, content: bytes, encoding: str | None) -> None:
    """Raise if `content` starts as a binary file does. Latin-1 would decode any bytes at all."""
    for magic, kind in _BINARY_STARTS.items():
        if content.startswith(magic):
            raise NotTextError.at(path, None, f"{_BINARY}: it is {kind}")
    start = content[:_BYTES_CHECKED].decode(encoding or "UTF-8", errors="replace")
    if "\0" in start:
        line = 1 + start.partition("\0")[0].count("\n")
        cause = f"{_BINARY}: it holds a NUL character"
        may_be_utf_16 = b"\0\0\0" not in content[:_BYTES_CHECKED]
        if may_be_utf_16:
            cause += "; if it is UTF-16 text, save it as UTF-8"
        if may_be_utf_16 and not encoding:
            cause += ", or give --encoding utf-16-le or utf-16-be"
        raise NotTextError.at(path, line, cause)


def _undecodable(path: Path, encoding: str | None) -> InputError:
    cause = f"not valid {encoding or 'UTF-8'}; save it as UTF-8"
    if not encoding:
        cause += (
            ", or name its encoding: --encoding cp1252 reads Western European text from Windows,"
            " and there are others, such as cp1251, mac-roman and shift-jis"
        )
    return NotTextError.at(path, _undecodable_line(path, encoding or "UTF-8"), cause)


def _undecodable_line(path: Path, encoding: str) -> int | None:
    """Find the first line with a bad byte: two ways of replacing such bytes differ only there."""
    if not path.is_file():  # a pipe can be read only once
        return None
    with (
        suppress(UnicodeError),  # such as utf-16's, where there is no mark
        path.open(encoding=encoding, errors="replace") as replaced,
        path.open(encoding=encoding, errors="backslashreplace") as escaped,
    ):
        for number, line in enumerate(replaced, start=1):
            if line != escaped.readline():
                return number
    return None
