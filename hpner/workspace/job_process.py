"""The process of one job: python -m hpner.workspace.job_process JOB_FOLDER"""

import os
import sys
import time
import traceback
from dataclasses import replace
from pathlib import Path

from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.splits import Corpus
from hpner.networks.storage.card import EpochResult
from hpner.papers.running import reproduce
from hpner.system.errors import EXPLAINED, explain
from hpner.system.workers import open_workers
from hpner.training.request import Goal, Request, Watcher
from hpner.workspace import jobs
from hpner.workspace.job_folder import JobFolder, State

_GOALS: dict[jobs.Task, Goal] = {"model": "model", "best": "best", "ensemble": "bootstrap"}
_REPORT_SECONDS = 0.5
_LOCK_SECONDS = 5  # a page holds the lock for an instant when it looks


class _Cancelled(Exception):
    pass


class _Reporter:
    """What a job's watcher hears, kept in its status. It stops the work if the job is cancelled."""

    def __init__(self, folder: JobFolder) -> None:
        self._folder = folder
        self._status = replace(folder.status(), notes="")
        self._first_report: tuple[float, float] | None = None  # its time, and the share done
        self._reported_at = 0.0

    def started(self, _device: str, history: tuple[EpochResult, ...], _epochs: int) -> None:
        self._status = replace(self._status, history=history)

    def finished_epoch(self, result: EpochResult) -> None:
        self._status = replace(self._status, history=(*self._status.history, result))

    def noted(self, note: str) -> None:
        self._status = replace(self._status, notes=f"{self._status.notes} {note}.".strip())

    def counted(self, finished: int, total: int) -> None:
        self.advanced(finished / total)

    def advanced(self, share: float) -> None:
        now = time.monotonic()
        if now - self._reported_at < _REPORT_SECONDS:
            return
        self.stop_if_cancelled()
        self._reported_at = now
        self._first_report = self._first_report or (now, share)
        first_time, first_share = self._first_report
        gained = share - first_share
        left = round((now - first_time) / gained * (1 - share)) if gained > 0 else None
        self._status = replace(self._status, share_done=share, seconds_left=left)
        self._folder.write_status(self._status)

    def stop_if_cancelled(self, *_heard: object) -> None:
        if self._folder.stop_sign.exists():
            raise _Cancelled

    def ended(self, state: State, cause: str = "") -> None:
        last = replace(self._status, state=state, cause=cause, seconds_left=None)
        self._folder.write_status(last)


def _work(job: jobs.Request, out: Path, reporter: _Reporter) -> None:
    # Only now, with the lock held: torch takes seconds to load.
    import torch

    from hpner.training.train import train

    reporter.stop_if_cancelled()
    torch.set_num_threads(1)  # a second thread gains little, and the app needs a core
    corpus = Corpus.open(Path(job.corpus), ReadOptions(hear=lambda note: reporter.noted(str(note))))
    corpus = replace(corpus, corrections=job.corrections)
    if job.task in jobs.PAPER_TASKS:
        paper = jobs.PAPER_TASKS[job.task]
        with open_workers(None, None, job.options.training_device) as workers:
            reproduce(paper, corpus, job.options, job.scale, out, workers, reporter.counted)
        return
    goal, members = _GOALS[job.task], job.scale.members
    request = Request(goal, corpus, job.options, out, keeps_finished=True, members=members)
    hearers = (reporter.started, reporter.advanced, reporter.finished_epoch, reporter.noted)
    train(request, Watcher(*hearers, reporter.stop_if_cancelled, reporter.counted))


def main(path: Path) -> None:
    folder = JobFolder(path)
    home = path.parents[1]
    os.environ["HPNER_HOME"] = str(home)
    with folder.lock.acquire(timeout=_LOCK_SECONDS):
        reporter = _Reporter(folder)
        try:
            request = folder.request(jobs.Request)
            _work(request, request.destination(path.name, home), reporter)
        except _Cancelled:
            reporter.ended("cancelled")
        except EXPLAINED as error:
            reporter.ended("failed", explain(error))
        except Exception as error:
            reporter.ended("failed", f"{type(error).__name__}: {error} (more in {folder.log})")
            traceback.print_exc()
        else:
            reporter.ended("finished")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
