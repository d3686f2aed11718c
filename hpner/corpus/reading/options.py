"""What the user says about how to read a file, and the notes that they hear of it."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, get_args

from hpner.system.errors import InputError, shorten

Overlaps = Literal["longest", "shortest", "keep"]
Fragments = Literal["whole", "parts"]
Offsets = Literal["code-points", "utf-16"]
_CHOICES = {"overlaps": Overlaps, "fragments": Fragments, "offsets": Offsets}


@dataclass(frozen=True)
class Note:
    """Something done to a file's content, how often, and where first."""

    path: Path
    line: int | None
    what: str
    count: int

    def __str__(self) -> str:
        first = f" (first on line {self.line})" if self.line else ""
        return f"{self.path}: {self.what}: {self.count:,}{first}"


def _unheard(_note: Note) -> None:
    """Ignore a note. It is a function, since a lambda could not be sent to a worker."""


@dataclass(frozen=True)
class ReadOptions:
    """The options of docs/formats.md. Where one is None, a file that needs it is refused."""

    encoding: str | None = None
    labels: tuple[str, ...] | None = None
    tag_column: int | None = None
    overlaps: Overlaps | None = None
    fragments: Fragments | None = None
    annotator: str | None = None
    offsets: Offsets | None = None
    hear: Callable[[Note], object] = field(default=_unheard, compare=False)

    def __post_init__(self) -> None:
        for name, kind in _CHOICES.items():
            value = getattr(self, name)
            if value not in (None, *get_args(kind)):
                choices = " or ".join(get_args(kind))
                raise InputError(f"--{name} takes {choices}, not {shorten(str(value))}")
        for name, expected in {"encoding": str, "annotator": str, "tag_column": int}.items():
            if not isinstance(getattr(self, name), expected | None):
                what = "a whole number" if expected is int else "text"
                raise InputError(f"{name} must be {what}")
        if self.labels is not None:
            names = self.labels.split(",") if isinstance(self.labels, str) else self.labels
            object.__setattr__(self, "labels", tuple(str(name).strip() for name in names))

    @property
    def given(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in OPTION_NAMES}
        return {name: value for name, value in values.items() if value is not None}

    def over(self, stored: "ReadOptions") -> "ReadOptions":
        return replace(stored, **self.given, hear=self.hear)


OPTION_NAMES = [each.name for each in fields(ReadOptions) if each.compare]
