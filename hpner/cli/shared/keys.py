"""Single keys from a terminal, or answers from a pipe."""

import os
import select
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_REPEAT_SECONDS = 0.1  # a held key repeats faster than this, and no finger does
_DELAY_SECONDS = 1.0  # before which a held key starts to repeat
_END_OF_INPUT = ("", "\x04")
_ESCAPE = "\x1b"


def are_pressed() -> bool:
    """Say whether the answers are keys that someone presses, one for each question."""
    return sys.stdin.isatty() and os.name == "posix"


@contextmanager
def answers() -> Iterator[Iterator[str]]:
    """Give each key that is pressed, in lower case. From a pipe or a file, give each word."""
    if not are_pressed():
        yield (word for line in sys.stdin for word in line.lower().split())
        return
    import termios
    import tty

    terminal = sys.stdin.fileno()
    mode = termios.tcgetattr(terminal)
    tty.setcbreak(terminal, termios.TCSAFLUSH)  # what was typed earlier answers no question
    try:
        yield _keys(terminal)
    finally:
        termios.tcsetattr(terminal, termios.TCSAFLUSH, mode)


def _keys(terminal: int) -> Iterator[str]:
    """Read keys without Enter. One that is held down counts once."""
    last, last_at = "", 0.0
    while True:
        burst, began = _burst(terminal)
        if burst[:1] in _END_OF_INPUT:
            return
        key = burst[0].lower()
        if key.isspace() or key == _ESCAPE:
            continue
        is_repeat = key == last and len(burst.strip()) > 1 and began < last_at + _DELAY_SECONDS
        last, last_at = key, time.monotonic()
        if not is_repeat:
            yield key


def _burst(terminal: int) -> tuple[str, float]:
    """Wait for a key, and take all that follows it with no pause. Give when it began too."""
    typed = os.read(terminal, 1024)
    began = time.monotonic()
    more = typed
    while more and select.select([terminal], [], [], _REPEAT_SECONDS)[0]:
        more = os.read(terminal, 1024)
        typed += more
    return typed.decode(errors="replace"), began
