"""Where a sweep's runs or shares of tagging are done: in local processes, or on a dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent import futures
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from hpner.system import extras
from hpner.system.errors import InputError
from hpner.system.gpus import may_use_a_gpu
from hpner.system.threads import core_count

Result = TypeVar("Result")
Key = TypeVar("Key")
_TRIES = 3
_POLL_SECONDS = 1
_GPU_BYTES_PER_RUN = 6 * 10**9
_MOST_RUNS_ON_A_GPU = 8
_CONNECTION_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    """An executor, and how many runs to hand it at once. Each carries its data, so not all."""

    executor: Executor
    capacity: Callable[[], int]

    def complete(
        self,
        tasks: Mapping[Key, Callable[[], Result]],
        finished: Callable[[Key, Result], None],
        listener: Callable[[int], None],
    ) -> None:
        """Run the tasks. `listener` hears how many are left, about once a second."""
        waiting = list(tasks)
        running: dict[Future[Result], Key] = {}
        while waiting or running:
            listener(len(waiting) + len(running))
            while waiting and len(running) < self.capacity():
                key = waiting.pop(0)
                running[self.executor.submit(tasks[key])] = key
            for future in futures.wait(running, _POLL_SECONDS, futures.FIRST_COMPLETED).done:
                finished(running.pop(future), future.result())
        listener(0)


class LocalExecutor(Executor):
    """A pool of one for each worker. In a shared pool, a killed worker would break every run."""

    def __init__(self, workers: int) -> None:
        self._threads = ThreadPoolExecutor(workers)
        self._pools: dict[int, ProcessPoolExecutor] = {}
        self._context = multiprocessing.get_context("spawn")
        self._lifeline, self._held_end = self._context.Pipe(duplex=False)

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        return self._threads.submit(self._in_a_process, partial(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Stop the workers. `cancel_futures` ends the running tasks too."""
        if cancel_futures:
            self._held_end.close()
        self._threads.shutdown(wait, cancel_futures=cancel_futures)
        for pool in self._pools.values():
            pool.shutdown(wait)

    def _in_a_process(self, task: Callable[[], Result]) -> Result:
        thread = threading.get_ident()
        for _ in range(_TRIES):
            if thread not in self._pools:
                pool = ProcessPoolExecutor(1, self._context, _end_with, (self._lifeline,))
                self._pools[thread] = pool
            try:
                return self._pools[thread].submit(task).result()
            except BrokenProcessPool:
                self._pools.pop(thread).shutdown()
                if self._held_end.closed:
                    raise
        raise InputError(f"a run's worker was killed {_TRIES} times; it may be short of memory")


def _end_with(lifeline: Connection) -> None:
    """End this worker when the pipe closes, as it does when the sweep is stopped or killed."""

    def watch() -> None:
        wait([lifeline])  # on Windows, `poll` raises if the pipe has already closed
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def open_workers(count: int | None, scheduler: str | None, device: str) -> Iterator[Workers]:
    """Open the workers: by default a process for each core, or as many as fit a GPU's memory."""
    check_count(count, scheduler)
    if scheduler:
        with _cluster(scheduler) as workers:
            yield workers
        return
    processes = count or default_count(device)
    executor = LocalExecutor(processes)
    try:
        yield Workers(executor, lambda: processes)
    finally:
        executor.shutdown(cancel_futures=True)


def check_count(count: int | None, scheduler: str | None) -> None:
    if count is not None and (scheduler or count < 1):
        raise InputError("--workers counts local processes: give 1 or more, and no --scheduler")


def default_count(device: str) -> int:
    """Count the workers. One run's small batches leave a GPU mostly idle, so several share it."""
    cores = core_count()
    if not may_use_a_gpu(device):
        return cores
    import torch

    if not torch.cuda.is_available():
        return cores
    fitting: int = torch.cuda.get_device_properties(0).total_memory // _GPU_BYTES_PER_RUN
    return max(1, min(cores, fitting, _MOST_RUNS_ON_A_GPU))


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.core import CommClosedError
    except ImportError:
        raise extras.missing("cluster", "--scheduler") from None
    try:
        client = Client(address, timeout=_CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"no dask scheduler answers at {address}") from None
    with client:
        try:
            yield Workers(client.get_executor(pure=False), lambda: max(1, len(client.nthreads())))
        except KilledWorker:
            raise InputError("a run's workers keep dying; they may be short of memory") from None
        except (futures.CancelledError, ClosedClientError, CommClosedError):
            cause = f"the dask scheduler at {address} went away; run the command again to go on"
            raise InputError(cause) from None
