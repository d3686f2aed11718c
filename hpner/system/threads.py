"""Sharing work among threads, in a way that a fork of the process survives.

A forked process has only the thread that forked. So no pool here outlives its call.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar
from weakref import WeakSet

Task = TypeVar("Task")
Result = TypeVar("Result")
_IS_LIMITED = ContextVar("is_limited", default=False)


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def usual_threads() -> int:
    """Count the threads to use: torch's if it is loaded, or OMP_NUM_THREADS, or one a core."""
    if _IS_LIMITED.get():
        return 1
    count_torchs = getattr(sys.modules.get("torch"), "get_num_threads", None)
    if count_torchs:
        return int(count_torchs())
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() and int(asked) else core_count()


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep the block's work on its own thread, as a worker beside others must."""
    torch = sys.modules.get("torch")  # a model that has not loaded it does not use it
    before = torch.get_num_threads() if torch else None
    limit = _IS_LIMITED.set(True)
    if torch:
        torch.set_num_threads(1)
    try:
        yield
    finally:
        _IS_LIMITED.reset(limit)
        if torch:
            torch.set_num_threads(before)


def on_threads(work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
    """Give each task's result, in order."""
    threads = min(usual_threads(), len(tasks))
    if threads <= 1:
        yield from map(work, tasks)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, tasks)


def after_fork(action: Callable[[], object]) -> None:
    """Have each process that is forked from now on do something first. Windows has no fork."""
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=action)


class Lock:
    """A lock that is free in a forked process, where the thread that held it is gone."""

    def __init__(self) -> None:
        self.renew()
        _LOCKS.add(self)

    def renew(self) -> None:
        self._lock = threading.Lock()

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *_error: object) -> None:
        self._lock.release()


def _renew_locks() -> None:
    for lock in _LOCKS:
        lock.renew()


_LOCKS = WeakSet[Lock]()
after_fork(_renew_locks)
