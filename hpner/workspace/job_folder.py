"""A background job's folder: what was asked, how far it is, and whether it still lives."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from hpner.networks.storage.card import EpochResult
from hpner.system import versioned
from hpner.system.files import write_whole

FORMAT_VERSION = 2  # version 1 has no corrections
REQUEST_NAME = "job.json"
State = Literal["running", "finished", "failed", "cancelled", "interrupted"]
_RESERVED_BYTES = 64 * 1024
_SECONDS_TO_END = 10
_SECONDS_TO_LOOK = 0.02  # another page holds the lock for an instant when it looks


@dataclass(frozen=True)
class Status:
    """How far a job is. `cause` says why it failed."""

    state: State = "running"
    share_done: float = 0.0
    seconds_left: float | None = None
    history: tuple[EpochResult, ...] = ()
    cause: str = ""
    notes: str = ""


@dataclass(frozen=True)
class JobFolder:
    path: Path

    @property
    def lock(self) -> FileLock:
        """The lock that the job's process holds, and the system frees however that ends."""
        return FileLock(self.path / "lock")

    @property
    def log(self) -> Path:
        return self.path / "log.txt"

    @property
    def stop_sign(self) -> Path:
        return self.path / "cancel"

    def is_alive(self, seconds_to_end: float = _SECONDS_TO_LOOK) -> bool:
        try:
            if not (self.path / "lock").exists():  # a look must not bring a removed folder back
                return False
            with self.lock.acquire(timeout=seconds_to_end, poll_interval=0.005):
                return False
        except Timeout:
            return True
        except OSError:  # no job can write here either, or Windows is deleting the freed lock
            return False

    def has_ended(self) -> bool:
        """Say whether its process is gone, which is a moment after it writes its last status."""
        return self.status().state != "running" and not self.is_alive(_SECONDS_TO_END)

    def request(self, kind: type[versioned.Stored]) -> versioned.Stored:
        return self._read(REQUEST_NAME, kind)

    def write_request(self, request: dict[str, Any]) -> None:
        self._write(REQUEST_NAME, request)

    def status(self) -> Status:
        is_alive = self.is_alive()  # first, or a job that ends meanwhile would look killed
        status = self._read("status.json", Status)
        if status.state == "running" and not is_alive:
            return replace(status, state="interrupted")
        return status

    def write_status(self, status: Status) -> None:
        if status.state != "running":
            (self.path / "reserve").unlink(missing_ok=True)
        self._write("status.json", asdict(status))

    def reserve_room(self) -> None:
        """Set room aside for the last status, so that even a full disk can be reported."""
        write_whole(self.path / "reserve", bytes(_RESERVED_BYTES))

    def _write(self, name: str, content: dict[str, Any]) -> None:
        write_whole(self.path / name, versioned.dumped(FORMAT_VERSION, content))

    def _read(self, name: str, kind: type[versioned.Stored]) -> versioned.Stored:
        return versioned.read(self.path / name, FORMAT_VERSION, kind, "delete its job's folder")
