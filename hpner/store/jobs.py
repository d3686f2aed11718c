"""A background job's folder: what was asked, how far it is, and whether it still lives."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from hpner.errors import InputError
from hpner.store.card import Pass
from hpner.store.files import write_whole

FORMAT_VERSION = 1
State = Literal["running", "finished", "failed", "cancelled", "interrupted"]
_RESERVED_BYTES = 64 * 1024


@dataclass(frozen=True)
class Status:
    state: State = "running"
    share_done: float = 0.0
    seconds_left: float | None = None
    history: tuple[Pass, ...] = ()
    cause: str = ""
    notes: str = ""


@dataclass(frozen=True)
class JobFolder:
    path: Path

    @property
    def lock(self) -> FileLock:
        """The job's process holds it, and the system frees it however that process ends."""
        return FileLock(self.path / "lock")

    @property
    def log(self) -> Path:
        return self.path / "log.txt"

    @property
    def stop_sign(self) -> Path:
        return self.path / "cancel"

    def is_alive(self) -> bool:
        try:
            with self.lock.acquire(blocking=False):
                return False
        except Timeout:
            return True

    def request(self) -> dict[str, Any]:
        return self._read("job.json")

    def write_request(self, request: dict[str, Any]) -> None:
        self._write("job.json", request)

    def status(self) -> Status:
        is_alive = self.is_alive()  # first, or a job that ends meanwhile would look killed
        stored = self._read("status.json")
        stored["history"] = tuple(Pass(**entry) for entry in stored["history"])
        status = Status(**stored)
        return (
            replace(status, state="interrupted")
            if status.state == "running" and not is_alive
            else status
        )

    def write_status(self, status: Status) -> None:
        if status.state != "running":
            (self.path / "reserve").unlink(missing_ok=True)
        self._write("status.json", asdict(status))

    def reserve_room(self) -> None:
        """Given back for the last status, so that even a full disk can be reported."""
        write_whole(self.path / "reserve", bytes(_RESERVED_BYTES))

    def _write(self, name: str, content: dict[str, Any]) -> None:
        write_whole(self.path / name, json.dumps({"format": FORMAT_VERSION, **content}).encode())

    def _read(self, name: str) -> dict[str, Any]:
        try:
            content: dict[str, Any] = json.loads((self.path / name).read_bytes())
            if (version := content.pop("format")) != FORMAT_VERSION:
                raise ValueError(f"it has format version {version!r}")
        except (AttributeError, KeyError, OSError, TypeError, ValueError) as error:
            cause = f"this job cannot be read ({error}); delete its folder"
            raise InputError.at(self.path, None, cause) from None
        return content
