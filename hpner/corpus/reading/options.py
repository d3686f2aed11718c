"""What the user says about how to read a file, and the notes that they hear of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, get_args

from hpner.system.errors import InputError, shorten

Overlaps = Literal["longest", "shortest", "keep"]
Fragments = Literal["whole", "parts"]
Offsets = Literal["code-points", "utf-16", "browser", "tokens"]
_CHOICES = {"overlaps": Overlaps, "fragments": Fragments, "offsets": Offsets}
# What `--keys` can name: the parts of a record or a table, and then those of a span.
_PARTS = ("text", "tokens", "tags", "spans", "nested", "predictions", "sentence", "document", "id")
_SPAN_PARTS = ("start", "end", "last", "length", "type", "score", "name")
_SINGULARS = {"token": "tokens", "tag": "tags", "prediction": "predictions"}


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
    format: str | None = None  # a name, or the gold's and the predictions' with a comma between
    keys: str | None = None  # such as "text=body,spans=found"
    hear: Callable[[Note], object] = field(default=_unheard, compare=False)

    def __post_init__(self) -> None:
        for name, kind in _CHOICES.items():
            value = getattr(self, name)
            if value not in (None, *get_args(kind)):
                choices = " or ".join(get_args(kind))
                raise InputError(f"--{name} takes {choices}, not {shorten(str(value))}")
        if isinstance(self.keys, Mapping):
            pairs = ",".join(f"{part}={key}" for part, key in self.keys.items())
            object.__setattr__(self, "keys", pairs or None)
        kinds = {"encoding": str, "annotator": str, "tag_column": int, "format": str, "keys": str}
        for name, expected in kinds.items():
            if not isinstance(getattr(self, name), expected | None):
                what = "a whole number" if expected is int else "text"
                raise InputError(f"{name} must be {what}")
        if self.labels is not None:
            names = self.labels.split(",") if isinstance(self.labels, str) else self.labels
            object.__setattr__(self, "labels", tuple(str(name).strip() for name in names))
        parsed_keys(self.keys)

    @property
    def given(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in OPTION_NAMES}
        return {name: value for name, value in values.items() if value is not None}

    def over(self, stored: "ReadOptions") -> "ReadOptions":
        return replace(stored, **self.given, hear=self.hear)


def parsed_keys(keys: str | None) -> dict[str, str]:
    """Give the key or column that the user has named for each part of a record or table."""
    named = {}
    for pair in filter(str.strip, (keys or "").split(",")):
        part, _, key = (side.strip() for side in pair.partition("="))
        part = _SINGULARS.get(part.lower(), part.lower())
        if part not in (*_PARTS, *_SPAN_PARTS) or not key:
            parts = ", ".join((*_PARTS, *_SPAN_PARTS))
            cause = f"--keys takes PART=KEY, as in text=body, and not {shorten(pair)}"
            raise InputError(f"{cause}; the parts are {parts}")
        named[part] = key
    return named


OPTION_NAMES = [each.name for each in fields(ReadOptions) if each.compare]
