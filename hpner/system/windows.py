"""The rules of Windows that other systems do not have.

There, an open file cannot be replaced, renamed or deleted, nor can a folder above it be renamed.
A file cannot be opened at the instant when it is replaced, and some names are forbidden.
"""

import re
import sys
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

IS_WINDOWS = sys.platform == "win32"
_PATIENCE_SECONDS, _POLL_SECONDS = 5.0, 0.01
_IN_USE = "another program may have it open, or a file in it; close that, and try again"
_FORBIDDEN = re.compile(r'[<>:"|?*]|[. ]$')
_DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def when_free(use: Callable[[], Result]) -> Result:
    """Use a file, and on Windows wait a few seconds for whoever has it open.

    That may be a page that reads it, a job that is ending, or a virus scanner.
    """
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return use()
        except PermissionError as error:
            if not IS_WINDOWS:
                raise
            if time.monotonic() > deadline:
                cause = f"{error.strerror}; {_IN_USE}"
                raise PermissionError(error.errno, cause, error.filename) from None
        time.sleep(_POLL_SECONDS)


def is_a_device(name: str) -> bool:
    """Say whether Windows takes a file of this name for a device, as it does NUL and aux.txt."""
    return bool(_DEVICE.match(name))


def allowed_name(name: str) -> str:
    """Give a file's name with an underscore for whatever this system forbids in it."""
    if not IS_WINDOWS:
        return name
    name = _FORBIDDEN.sub("_", name)
    return f"_{name}" if is_a_device(name) else name
