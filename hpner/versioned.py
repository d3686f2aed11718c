"""The small JSON files that hpner stores, each of which carries its format's version."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hpner.errors import InputError


def dumped(version: int, content: dict[str, Any], indent: int | None = None) -> bytes:
    return (json.dumps({"format": version, **content}, indent=indent) + "\n").encode()


@contextmanager
def loaded(path: Path, version: int, advice: str) -> Iterator[dict[str, Any]]:
    """Build from the content inside the block, so that a missing or odd part is reported too."""
    try:
        content = json.loads(path.read_bytes())
        if (found := content.pop("format")) != version:
            raise ValueError(f"it has format version {found!r}, and this hpner reads {version}")
        yield content
    except (AttributeError, LookupError, OSError, TypeError, ValueError) as error:
        raise InputError.at(path, None, f"this file cannot be read ({error}); {advice}") from None
