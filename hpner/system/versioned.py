"""The small JSON files that hpner stores, each of which carries its format's version."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from hpner.system.errors import InputError, naming, shorten
from hpner.system.windows import when_free

Stored = TypeVar("Stored")


def dumped(version: int, content: dict[str, Any], indent: int | None = None) -> bytes:
    return (json.dumps({"format": version, **content}, indent=indent) + "\n").encode()


def read(path: Path, version: int, kind: type[Stored], advice: str) -> Stored:
    """Read a file that holds one dataclass. `advice` is what to do if it is damaged."""
    with loaded(path, version, advice) as content:
        return converted(content, kind)


def converted(content: Any, kind: type[Stored]) -> Stored:
    """Build a dataclass. An unknown key is refused, or a misspelt one would leave its default."""
    value = msgspec.convert(content, kind, strict=False)
    _check_keys(content, value)
    return value


def _check_keys(content: Any, value: Any) -> None:
    if isinstance(content, list):
        for pair in zip(content, value, strict=True):
            _check_keys(*pair)
    elif isinstance(content, dict):
        known = vars(value) if is_dataclass(value) else value
        for key, part in content.items():
            if key not in known:
                raise ValueError(f"the key {shorten(key)} is unknown")
            _check_keys(part, known[key])


def is_known(found: object, version: int) -> bool:
    """Say whether a file is of this version or an earlier one, which only lacks some keys."""
    return found in range(1, version + 1)


@contextmanager
def loaded(path: Path, version: int, advice: str) -> Iterator[dict[str, Any]]:
    """Give a file's content. Build from it in the block, so that an odd part is reported too."""
    with naming(path):
        text = when_free(path.read_bytes)
    try:
        content = json.loads(text)
        found = content.pop("format")
        if is_known(found, version):
            yield content
            return
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError.at(path, None, f"this file cannot be read ({error}); {advice}") from None
    raise other_version(path, found, version)


def other_version(path: Path, found: object, version: int) -> InputError:
    """Word the refusal of a newer file. It is not damaged, so never advise deleting it."""
    cause = f"it has format version {found!r}, and this hpner reads up to version {version}"
    return InputError.at(path, None, f"{cause}; upgrade hpner")
