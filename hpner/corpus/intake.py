"""One file being read: what the user said about it, its limits, and what they should hear."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, get_args

from hpner.errors import InputError, shorten

MOST_BYTES = 500 * 10**6
MOST_TOKENS = 10_000
MOST_TYPES = 1_000
# A reference is gold that may have predictions beside it, and of text only the tokens count.
Role = Literal["gold", "reference", "predictions", "text"]
Overlaps = Literal["longest", "shortest"]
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
    """A lambda could not go to a worker."""


@dataclass(frozen=True)
class ReadOptions:
    """None refuses a file that needs the option. See docs/formats.md."""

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
            if (value := getattr(self, name)) not in (None, *get_args(kind)):
                choices = " or ".join(get_args(kind))
                raise InputError(f"--{name} takes {choices}, not {shorten(str(value))}")
        for name, expected in {"encoding": str, "annotator": str, "tag_column": int}.items():
            if not isinstance(getattr(self, name), expected | None):
                what = "a whole number" if expected is int else "text"
                raise InputError(f"{name} must be {what}")
        if isinstance(self.labels, str):
            object.__setattr__(self, "labels", self.labels.split(","))
        if self.labels is not None:
            object.__setattr__(self, "labels", tuple(str(name).strip() for name in self.labels))

    @property
    def given(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in OPTION_NAMES}
        return {name: value for name, value in values.items() if value is not None}

    def over(self, stored: "ReadOptions") -> "ReadOptions":
        return replace(stored, **self.given, hear=self.hear)


OPTION_NAMES = [each.name for each in fields(ReadOptions) if each.compare]


class Intake:
    def __init__(self, path: Path, options: ReadOptions, role: Role) -> None:
        self.path, self.options, self.role = path, options, role
        self.notes: dict[str, Note] = {}
        self.types: set[str] = set()
        self.sides: set[str] = set()  # of a file that holds both, those that were read

    def fault(self, line: int | None, cause: str) -> InputError:
        return InputError.at(self.path, line, cause)

    def note(self, what: str, line: int | None, count: int = 1) -> None:
        if count:
            known = self.notes.get(what) or Note(self.path, line, what, 0)
            self.notes[what] = replace(known, count=known.count + count)

    def check_limits(self, line: int | None, tokens: int, types: Iterable[str] = ()) -> None:
        self.types.update(types)
        if tokens > MOST_TOKENS:
            cause = f"this sentence has over {MOST_TOKENS:,} tokens, which is the limit"
            raise self.fault(line, f"{cause}; are the breaks between sentences missing?")
        if len(self.types) > MOST_TYPES:
            raise self.fault(line, f"there are over {MOST_TYPES:,} types, which is the limit")

    def check_file_size(self) -> None:
        with suppress(OSError):  # reading it will say why
            self.check_size(self.path.stat().st_size)

    def check_size(self, size: int) -> None:
        if size > MOST_BYTES:
            limit = f"the limit is {MOST_BYTES // 10**6} MB"
            raise self.fault(None, f"it holds {size / 10**6:,.0f} MB, and {limit}; split it")
