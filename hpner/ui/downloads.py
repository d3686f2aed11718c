"""Why a download failed. Its file is made in a thread, outside any run of the page."""

import logging
import time
from collections.abc import Callable

from hpner.system.errors import EXPLAINED, explain

_LONGEST_SECONDS = 175  # streamlit's browser side gives up after 180
_TOO_SLOW = "It takes longer than the three minutes that the browser waits. Use the hpner command."
_OUR_FAULT = "This is a fault in hpner. The terminal that runs the workbench has the details."


class DownloadAttempt:
    """The latest attempt to make one button's file."""

    def __init__(self) -> None:
        self._started: float | None = None
        self._cause: str | None = None

    def make(self, make: Callable[[], bytes | str]) -> bytes | str:
        """Make the file, and keep the cause if that fails."""
        self._started = time.monotonic()
        self._cause = None
        try:
            return make()
        except Exception as fault:
            self._cause = explain(fault) if isinstance(fault, EXPLAINED) else _OUR_FAULT
            raise
        finally:
            self._started = None

    def take_failure(self) -> str | None:
        """Give the cause of a failure, once."""
        if self._started is not None and time.monotonic() > self._started + _LONGEST_SECONDS:
            return _TOO_SLOW
        cause, self._cause = self._cause, None
        return cause


def _in_one_line(record: logging.LogRecord) -> bool:
    """Log a failed download without a traceback, if the user can mend the cause."""
    error = getattr(record.exc_info[1], "__cause__", None) if record.exc_info else None
    if isinstance(error, EXPLAINED):
        record.msg, record.args, record.exc_info = explain(error), None, None
    return True


logging.getLogger("streamlit.runtime.backend_operation_handler").addFilter(_in_one_line)
