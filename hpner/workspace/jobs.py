"""Training in a process of its own, which outlives the page and the server that started it."""

import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

from hpner.corpus.corrections.correction import Correction
from hpner.models.kinds.ensemble import RECIPE_FOLDER
from hpner.networks.storage.card import CARD_NAME, MEMBERS_FOLDER
from hpner.system import locations, windows
from hpner.system.errors import InputError, naming
from hpner.system.files import claimed, new_folder, remove, remove_partials
from hpner.training.options import Options, Paper, Scale
from hpner.workspace import names
from hpner.workspace.job_folder import REQUEST_NAME, JobFolder, Status

Task = Literal["model", "best", "ensemble", "experiments", "curves"]
PAPER_TASKS: dict[Task, Paper] = {
    "experiments": "high-precision",
    "curves": "structure-regularization",
}
_PROGRAM = "hpner.workspace.job_process"
_START_SECONDS, _STOP_SECONDS = 30, 45
# CREATE_NO_WINDOW. In the app's console, a job would end with it, or at Ctrl+C.
_OWN_HIDDEN_CONSOLE = 0x08000000


@dataclass(frozen=True)
class Request:
    """What a job is to do, as its job.json stores it."""

    task: Task
    corpus: str  # a path
    listed_as: str  # the corpus's name
    options: Options
    scale: Scale  # of a paper's experiments, or of an "ensemble", which is a bootstrap
    corrections: tuple[Correction, ...] = ()  # of the gold, as they were when it started

    def destination(self, name: str, home: Path) -> Path:
        return home / ("papers" if self.task in PAPER_TASKS else "models") / name


@dataclass(frozen=True)
class Job:
    name: str
    request: Request
    status: Status
    is_stopping: bool = False  # it is cancelled, and has not yet reached its next step


def listed() -> tuple[dict[str, Job], list[InputError]]:
    """List the jobs, the newest first, and say why any cannot be read."""
    jobs = []
    faults = []
    start_times = {}
    for file in (locations.home() / "jobs").glob(f"[!.]*/{REQUEST_NAME}"):
        folder = JobFolder(file.parent)
        name = file.parent.name
        try:
            with naming(file):
                start_times[name] = file.stat().st_mtime
            status = folder.status()
            is_stopping = status.state == "running" and folder.stop_sign.exists()
            jobs.append(Job(name, folder.request(Request), status, is_stopping))
        except InputError as fault:
            if file.exists():  # or another tab has just discarded it
                faults.append(fault)
    jobs.sort(key=lambda job: -start_times[job.name])
    return {job.name: job for job in jobs}, faults


def start(name: str, request: Request) -> str:
    """Start a job, and give its name.

    If a job is already doing just this, as after a double click, give that one's name instead.
    """
    if name not in listed()[0]:  # before the lock, which would make the workspace
        names.check_name(name)
    with names.one_at_a_time():
        for job in listed()[0].values():
            if job.request == request and job.status.state == "running" and not job.is_stopping:
                return job.name
        names.check_name(name)
        with new_folder(_folder(name).path) as partial:
            JobFolder(partial).write_status(Status())
            JobFolder(partial).write_request(asdict(request))
        _spawn(_folder(name))
    return name


def resume(name: str) -> None:
    with names.one_at_a_time():
        folder = _folder(name)
        if folder.has_ended():
            folder.stop_sign.unlink(missing_ok=True)
            status = replace(folder.status(), state="running", cause="", seconds_left=None)
            folder.write_status(status)
            _spawn(folder)


def cancel(name: str) -> None:
    """Stop a job at its next step. It keeps its progress."""
    _folder(name).stop_sign.touch()


def stop(job_names: Sequence[str]) -> None:
    """Cancel any of these jobs that run, and wait until they have ended."""
    running = [name for name in job_names if _folder(name).is_alive()]
    for name in running:
        cancel(name)
    for name in running:
        if _folder(name).is_alive(_STOP_SECONDS):
            raise InputError(f"the job {name} is cancelled, and still ending; try again in a while")


def forget(name: str) -> None:
    """Take a job off the list, with its unfinished model. Any finished model stays."""
    with names.one_at_a_time():
        folder = _folder(name)
        if folder.has_ended():
            request = folder.request(Request)
            _discard_unfinished(request.task, request.destination(name, locations.home()))
            remove(folder.path)


def _discard_unfinished(task: Task, made: Path) -> None:
    if not made.is_dir():
        return
    with claimed(made):  # a command may have taken the run over
        remove_partials(made)
        for progress in made.glob(".progress-*"):
            remove(progress)
        if task == "ensemble" and not (made / CARD_NAME).exists():
            shutil.rmtree(made / MEMBERS_FOLDER, ignore_errors=True)
        shutil.rmtree(made / RECIPE_FOLDER, ignore_errors=True)
    with suppress(OSError):
        made.rmdir()


def _folder(name: str) -> JobFolder:
    return JobFolder(locations.home().absolute() / "jobs" / name)


def _spawn(folder: JobFolder) -> None:
    """Start a job's process, and wait until it holds its lock, lest it look interrupted."""
    command = [sys.executable, "-m", _PROGRAM, str(folder.path)]
    folder.reserve_room()
    with naming(folder.path), folder.log.open("ab") as log:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=locations.PACKAGE.parent,  # finds hpner, installed or not
            start_new_session=True,  # Windows ignores this
            creationflags=_OWN_HIDDEN_CONSOLE if windows.IS_WINDOWS else 0,
        )
    threading.Thread(target=process.wait, daemon=True).start()
    deadline = time.monotonic() + _START_SECONDS
    while process.returncode is None and not folder.is_alive() and time.monotonic() < deadline:
        time.sleep(0.05)
