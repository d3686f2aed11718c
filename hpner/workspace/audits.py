"""An audit: a sample of a tagger's mentions in unlabelled text, and the user's marks."""

from dataclasses import asdict, dataclass
from pathlib import Path

from hpner.system import locations, versioned
from hpner.system.files import write_whole

FORMAT_VERSION = 1
_AUDIT_NAME = "audit.json"


@dataclass(frozen=True)
class Item:
    before: str
    mention: str
    after: str
    type: str
    score: float | None


@dataclass(frozen=True)
class Audit:
    """`total` mentions were tagged, and `items` drawn from them. `marks` are of the first items."""

    tagger: str
    text: str
    total: int
    items: tuple[Item, ...]
    marks: tuple[bool, ...] = ()

    def __post_init__(self) -> None:
        if not len(self.marks) <= len(self.items) <= self.total:
            raise ValueError("its counts do not agree")

    @property
    def is_done(self) -> bool:
        return len(self.marks) == len(self.items)


def folder_of(name: str) -> Path:
    return locations.home() / "audits" / name


def listed() -> list[str]:
    """The latest first."""
    paths = (locations.home() / "audits").glob(f"[!.]*/{_AUDIT_NAME}")
    return [path.parent.name for path in sorted(paths, key=lambda p: -p.stat().st_mtime_ns)]


def write_audit(name: str, audit: Audit) -> None:
    write_whole(folder_of(name) / _AUDIT_NAME, versioned.dumped(FORMAT_VERSION, asdict(audit)))


def read_audit(name: str) -> Audit:
    return versioned.read(folder_of(name) / _AUDIT_NAME, FORMAT_VERSION, Audit, "delete its folder")
