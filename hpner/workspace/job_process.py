"""The process of one job: python -m hpner.workspace.job_process JOB_FOLDER"""

import os
import sys
import time
import traceback
from dataclasses import replace
from pathlib import Path

from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.splits import Corpus
from hpner.models.kinds.ensemble import Ensemble
from hpner.networks.storage.card import Pass
from hpner.system.errors import EXPLAINED, explain
from hpner.workspace.job_folder import JobFolder, State
from hpner.workspace.jobs import Request

_REPORT_SECONDS = 0.5
_LOCK_SECONDS = 5  # a page holds the lock for an instant when it looks


class _Cancelled(Exception):
    pass


class _Reporter:
    def __init__(self, folder: JobFolder) -> None:
        self._folder, self._status = folder, replace(folder.status(), notes="")
        self._first: tuple[float, float] | None = None
        self._reported_at = 0.0

    def started(self, _device: str, history: tuple[Pass, ...]) -> None:
        self._status = replace(self._status, history=history)

    def finished_pass(self, result: Pass) -> None:
        self._status = replace(self._status, history=(*self._status.history, result))

    def noted(self, note: str) -> None:
        self._status = replace(self._status, notes=f"{self._status.notes} {note}.".strip())

    def counted(self, finished: int, total: int) -> None:
        self.advanced(finished / total)

    def advanced(self, share: float) -> None:
        now = time.monotonic()
        if now - self._reported_at < _REPORT_SECONDS:
            return
        if self._folder.stop_sign.exists():
            raise _Cancelled
        self._reported_at, self._first = now, self._first or (now, share)
        seconds, gained = now - self._first[0], share - self._first[1]
        left = round(seconds / gained * (1 - share)) if gained > 0 else None
        self._status = replace(self._status, share_done=share, seconds_left=left)
        self._folder.write_status(self._status)

    def ended(self, state: State, cause: str = "") -> None:
        self._folder.write_status(
            replace(self._status, state=state, cause=cause, seconds_left=None)
        )


def _work(request: Request, out: Path, reporter: _Reporter) -> None:
    # Only now, with the lock held: torch takes seconds to load.
    import torch

    from hpner.papers.high_precision.results import reproduce
    from hpner.papers.structure_regularization.results import reproduce_curves
    from hpner.system.workers import open_workers
    from hpner.training import sweep
    from hpner.training.ensembles import train_best
    from hpner.training.runs import Run
    from hpner.training.train import Watcher, train_into

    torch.set_num_threads(1)  # a second thread gains little, and the app needs a core
    reading = ReadOptions(hear=lambda note: reporter.noted(str(note)))
    corpus, options = Corpus.open(Path(request.corpus), reading), request.options
    watcher = Watcher(reporter.started, reporter.advanced, reporter.finished_pass, reporter.noted)
    # In both of these, a kill may have come just after the save.
    if request.task == "model":
        if not sweep.is_finished(out, run := Run.prepare(corpus, options)):
            train_into(out, run, watcher)
        return
    if request.task == "best":
        if not (out / Ensemble.manifest).exists():
            train_best(corpus, Run.prepare(corpus, options), out, watcher)
        return
    with open_workers(None, None, options.training_device) as workers:
        if request.task == "ensemble":
            base = Run.prepare(corpus, options)
            sweep.train_ensemble(base, out, request.scale.members, workers, reporter.counted)
        elif request.task == "curves":
            reproduce_curves(corpus, options, request.scale.seeds, out, workers, reporter.counted)
        else:
            reproduce(corpus, options, request.scale, out, workers, reporter.counted)


def main(path: Path) -> None:
    folder, home = JobFolder(path), path.parents[1]
    os.environ["HPNER_HOME"] = str(home)
    with folder.lock.acquire(timeout=_LOCK_SECONDS):
        reporter = _Reporter(folder)
        try:
            request = folder.request(Request)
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
