"""Waiting on processes that a test has started."""

import sys
import time

HPNER = [sys.executable, "-m", "hpner"]


def eventually(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result
