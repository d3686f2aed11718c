"""The one exception that users see, and the wording of messages."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

# DEL and C1, Unicode's line breaks, the bidi controls, and a file name's undecodable bytes.
_LEGAL_IN_JSON = r"\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_CONTROL = re.compile(rf"[\x00-\x1f{_LEGAL_IN_JSON}]")
_CONTROL_IN_JSON = re.compile(f"[{_LEGAL_IN_JSON}]")


def printable(text: str) -> str:
    r"""Show each control character as an escape, such as \x1b, so that no terminal obeys it.

    Line breaks and tabs are escaped too. Escaping the result again changes nothing.
    """
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def printable_lines(text: str) -> str:
    """Do as `printable` does, but keep the line breaks and tabs that lay the text out."""
    return re.sub(r"[^\t\n]+", lambda found: printable(found[0]), text)


def printable_json(encoded: str) -> str:
    """Escape the control characters that JSON's encoders leave. It parses to the same value."""
    if encoded.isascii() and "\x7f" not in encoded:  # most lines of `tag`, and far quicker to see
        return encoded
    return _CONTROL_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", encoded)


def encodable(text: str) -> str:
    """Escape what UTF-8 cannot hold, such as the undecodable bytes of a file's name."""
    return text.encode(errors="backslashreplace").decode()


class InputError(ValueError):
    """Something the user can put right. Commands and pages show it without a traceback."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))

    @classmethod
    def at(cls, path: Path | str, line: int | None, cause: str) -> "InputError":
        return cls(f"{path}: {cause}" if line is None else f"{path}:{line}: {cause}")


class GpuMemoryError(MemoryError):
    """The GPU has too little memory, even for the smallest batch."""


# What commands and pages put in one line. Anything else is a fault of hpner's.
EXPLAINED = (InputError, OSError, MemoryError)


def explain(error: Exception) -> str:
    if isinstance(error, MemoryError) and not isinstance(error, GpuMemoryError):
        return "there is too little memory for this; try a smaller corpus or model"
    if isinstance(error, OSError) and error.strerror:
        where = f"{error.filename}: " if error.filename else ""
        return printable(where + error.strerror)
    return printable(str(error))


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn the system's errors in the block into messages about this path."""
    try:
        yield
    except OSError as error:
        raise InputError.at(path, None, error.strerror or str(error)) from None


@contextmanager
def on_a_gpu() -> Iterator[None]:
    """Turn torch's error for a full GPU into one that commands and pages put in a line."""
    try:
        yield
    except RuntimeError as error:
        if type(error).__name__ != "OutOfMemoryError":  # torch may not be installed
            raise
        advice = "close what else uses it, take a smaller model, or use --device cpu"
        raise GpuMemoryError(f"the GPU has too little memory for this; {advice}") from None


def shorten(text: str, limit: int = 60) -> str:
    """Quote a user's text for a one-line message."""
    return repr(text if len(text) <= limit else text[: limit - 1] + "…")


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def in_words(names: Sequence[str], most: int = 6) -> str:
    """List names as in "A, B and C"."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def check_range(what: str, value: float, limits: tuple[float, float]) -> None:
    if not limits[0] <= value <= limits[1]:
        raise InputError(f"{what} must be from {limits[0]:g} to {limits[1]:g}, not {value:g}")


def check_type(type_: str, known: Sequence[str], whose: str) -> None:
    if type_ not in known:
        raise InputError(f"unknown type {shorten(type_)}; {whose} types are {', '.join(known)}")
