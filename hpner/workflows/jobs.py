"""Training in a process of its own, which outlives the page and the server that started it."""

import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from hpner import locations
from hpner.errors import InputError
from hpner.models.costs import Costs
from hpner.store.card import CARD_NAME, MEMBERS_FOLDER
from hpner.store.ensembles import RECIPE_FOLDER
from hpner.store.jobs import JobFolder, Status
from hpner.workflows import names
from hpner.workflows.options import Options, Paper, Scale

Task = Literal["model", "best", "ensemble", "experiments", "curves"]
PAPER_TASKS: dict[Task, Paper] = {
    "experiments": "high-precision",
    "curves": "structure-regularization",
}
_START_SECONDS = 30
_ONE_START_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Request:
    """An ensemble takes its size from `scale`. `corpus` is a path, and `listed_as` its name."""

    task: Task
    corpus: str
    listed_as: str
    options: Options
    scale: Scale

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Request":
        costs, templates = (stored["options"].get(name) for name in ("costs", "templates"))
        nested = {"costs": costs and Costs(**costs), "templates": templates and tuple(templates)}
        options = Options(**stored["options"] | nested)
        place = stored["corpus"], stored["listed_as"]
        return cls(stored["task"], *place, options, Scale(**stored["scale"]))

    def destination(self, name: str, home: Path) -> Path:
        return home / ("papers" if self.task in PAPER_TASKS else "models") / name


@dataclass(frozen=True)
class Job:
    name: str
    request: Request
    status: Status


def listed() -> tuple[dict[str, Job], list[InputError]]:
    """The newest first, and why each of the others cannot be read."""
    jobs, faults = {}, []
    files = sorted((locations.home() / "jobs").glob("*/job.json"), key=lambda p: -p.stat().st_mtime)
    for folder in (JobFolder(file.parent) for file in files):
        try:
            name = folder.path.name
            jobs[name] = Job(name, Request.from_json(folder.request()), folder.status())
        except InputError as fault:
            faults.append(fault)
    return jobs, faults


def start(name: str, request: Request) -> None:
    with _ONE_START_AT_A_TIME:
        names.check_name(name)
        folder = _folder(name)
        folder.write_status(Status())
        folder.write_request(asdict(request))
        _spawn(folder)


def resume(name: str) -> None:
    with _ONE_START_AT_A_TIME:
        folder = _folder(name)
        if folder.has_ended():
            folder.stop_sign.unlink(missing_ok=True)
            folder.write_status(
                replace(folder.status(), state="running", cause="", seconds_left=None)
            )
            _spawn(folder)


def cancel(name: str) -> None:
    """The job stops at its next step, and keeps its progress."""
    _folder(name).stop_sign.touch()


def forget(name: str) -> None:
    """Takes a job off the list, with its unfinished model. Any finished model stays."""
    folder = _folder(name)
    if not folder.has_ended():
        return
    request = Request.from_json(folder.request())
    made = request.destination(name, locations.home())
    for progress in made.glob(".progress-*"):
        progress.unlink()
    if request.task == "ensemble" and not (made / CARD_NAME).exists():
        shutil.rmtree(made / MEMBERS_FOLDER, ignore_errors=True)
    shutil.rmtree(made / RECIPE_FOLDER, ignore_errors=True)
    with suppress(OSError):
        made.rmdir()
    shutil.rmtree(folder.path)


def _folder(name: str) -> JobFolder:
    return JobFolder(locations.home().absolute() / "jobs" / name)


def _spawn(folder: JobFolder) -> None:
    """Returns once the process holds its lock, so that it never looks interrupted at first."""
    command = [sys.executable, "-m", "hpner.workflows.job_process", str(folder.path)]
    try:
        folder.reserve_room()
        with folder.log.open("ab") as log:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=Path(locations.__file__).parents[1],  # finds hpner, installed or not
                start_new_session=True,
            )
    except OSError as error:
        raise InputError.from_os(error, folder.path) from None
    threading.Thread(target=process.wait, daemon=True).start()
    deadline = time.monotonic() + _START_SECONDS
    while process.returncode is None and not folder.is_alive() and time.monotonic() < deadline:
        time.sleep(0.05)
