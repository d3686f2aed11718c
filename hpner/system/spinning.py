"""Keeping torch's threads from spinning for long while they wait for each other."""

import os


def limit_spinning() -> None:
    """Have the threads soon sleep. It counts only before torch loads.

    By default, training takes up to ten times as long while other programs use the cores.
    """
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "1000")
