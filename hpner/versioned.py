"""The small JSON files that hpner stores, each of which carries its format's version."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from hpner.errors import InputError, naming

Stored = TypeVar("Stored")


def dumped(version: int, content: dict[str, Any], indent: int | None = None) -> bytes:
    return (json.dumps({"format": version, **content}, indent=indent) + "\n").encode()


def read(path: Path, version: int, kind: type[Stored], advice: str) -> Stored:
    """A file that holds one dataclass. `advice` is what to do if it is damaged."""
    with loaded(path, version, advice) as content:
        return msgspec.convert(content, kind, strict=False)


@contextmanager
def loaded(path: Path, version: int, advice: str) -> Iterator[dict[str, Any]]:
    """Build from the content inside the block, so that a missing or odd part is reported too."""
    with naming(path):
        text = path.read_bytes()
    try:
        content = json.loads(text)
        if (found := content.pop("format")) == version:
            yield content
            return
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError.at(path, None, f"this file cannot be read ({error}); {advice}") from None
    raise other_version(path, found, version)


def other_version(path: Path, found: object, version: int) -> InputError:
    """Such a file is not damaged, so the advice is never to delete it."""
    cause = f"it has format version {found!r}, and this hpner reads version {version}"
    return InputError.at(path, None, f"{cause}; upgrade hpner")
