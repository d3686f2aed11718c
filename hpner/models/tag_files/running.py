"""Doing a run's shares, here or on workers, and giving their parts in order."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent import futures
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import psutil

from hpner.models.tag_files.dealing import Step
from hpner.models.tag_files.job import Job, Part
from hpner.models.tag_files.shares import Share, tag_share
from hpner.system.workers import Workers, check_count, default_count, open_workers

# What one more worker must have to do, to be worth its start, and the memory that it may need.
_CHARACTERS_FOR_A_WORKER, _CHARACTERS_FOR_A_TRANSFORMER = 400_000, 100_000
_BYTES_FOR_A_WORKER, _BYTES_FOR_A_SLOW_MEMBER = 10**9, 2 * 10**9
_SHARES_RUNNING, _CHARACTERS_AHEAD = 2, 4_000_000  # for each worker


@dataclass(frozen=True)
class Crew:
    """Who works: so many processes, a dask cluster, or by default as many processes as pay."""

    count: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        check_count(self.count, self.scheduler)


def parts_of(job: Job, steps: Iterable[Step], crew: Crew) -> Generator[list[Part], None, None]:
    """Give each step's parts. One worker needs no process of its own."""
    steps = iter(steps)
    count = crew.count
    if not (count or crew.scheduler):
        count, steps = _count_that_pays(job, steps)
    if count == 1:
        for step in steps:
            if isinstance(step, Part):
                yield [step]
            else:
                yield tag_share(job, step, on_one_thread=bool(crew.count))
        return
    if crew.scheduler:
        steps = map(_with_whole_paths, steps)
    with open_workers(count, crew.scheduler, job.device) as workers:
        yield from _in_order(job, steps, workers)


def _count_that_pays(job: Job, steps: Iterator[Step]) -> tuple[int, Iterator[Step]]:
    """Look ahead at the work, until there is enough for every worker that this machine can have."""
    abilities = job.tagger.abilities
    is_transformer = abilities.is_slow or abilities.is_small_transformer
    enough = _CHARACTERS_FOR_A_TRANSFORMER if is_transformer else _CHARACTERS_FOR_A_WORKER
    seen: list[Step] = []
    size = shares = 0
    count, most = 1, None
    for step in steps:
        seen.append(step)
        if isinstance(step, Share):
            size += step.size
            shares += 1
        count = max(1, min(size // enough, shares))
        if count > 1:
            most = most or _most_workers(job)
        if most and count >= most:
            count = most
            break
    return count, chain(seen, steps)


def _most_workers(job: Job) -> int:
    slow_members = sum(member.abilities.is_slow for member in job.tagger.model.members)
    needed = _BYTES_FOR_A_WORKER + slow_members * _BYTES_FOR_A_SLOW_MEMBER
    return max(1, min(default_count(job.device), psutil.virtual_memory().available // needed))


def _with_whole_paths(step: Step) -> Step:
    """Make a share's paths absolute, since a cluster's workers may be in another folder."""
    if isinstance(step, Part):
        return step
    files = {place: replace(each, path=each.path.absolute()) for place, each in step.files.items()}
    return replace(step, files=files)


def _in_order(job: Job, steps: Iterator[Step], workers: Workers) -> Iterator[list[Part]]:
    """Keep each worker's next share ready, and go only so far ahead of a share that is slow."""
    queue: deque[tuple[int, Future[list[Part]]]] = deque()
    running: set[Future[list[Part]]] = set()
    ahead = 0
    step = next(steps, None)
    while step or queue:
        count = workers.capacity()
        running = {future for future in running if not future.done()}
        while step and len(running) < _SHARES_RUNNING * count and ahead < _CHARACTERS_AHEAD * count:
            future: Future[list[Part]] = Future()
            if isinstance(step, Part):
                size = step.characters
                future.set_result([step])
            else:
                size = step.size
                future = workers.executor.submit(partial(tag_share, job, step, on_one_thread=True))
                running.add(future)
            queue.append((size, future))
            ahead += size
            step = next(steps, None)
        if not queue[0][1].done():
            futures.wait(running, return_when=futures.FIRST_COMPLETED)
        while queue and queue[0][1].done():
            size, future = queue.popleft()
            ahead -= size
            yield future.result()
