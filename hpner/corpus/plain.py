"""A file as text."""

from pathlib import Path

from hpner.errors import InputError


def read_text(path: Path, encoding: str | None = None, newline: str | None = None) -> str:
    """UTF-8, with or without a byte order mark, unless the user names an encoding."""
    try:
        with path.open(encoding=encoding or "utf-8", newline=newline) as file:
            return file.read().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        name = encoding or "UTF-8"
        advice = "save it as UTF-8, or give a command its encoding, as in --encoding latin-1"
        cause = f"not valid {name}; {advice}"
        raise InputError.at(path, line, cause) from None
    except (LookupError, UnicodeError) as error:
        raise InputError.at(path, None, str(error)) from None
    except OSError as error:
        raise InputError.from_os(error, path) from None
