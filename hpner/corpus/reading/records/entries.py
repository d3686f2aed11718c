"""An entry is one labelled text, in the same form whichever tool wrote its record."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.tags import number_in
from hpner.system.errors import InputError
from hpner.text.sentences import Invented, Sentence, Span, TokenOffsets

Record = dict[str, Any]
# What a span's start and end count: with "last token", the end is inside the span.
Unit = Literal["characters", "tokens", "last token"]
MISSING: Any = object()


class Shape(NamedTuple):
    """A tool's records: how to know one, and how to turn it into plain records."""

    recognises: Callable[[Record], bool]
    records: Callable[[SourceFile, Record, int], Iterable[Record]]  # it takes the line too
    unit: Unit = "characters"


class Strings(NamedTuple):
    """Mentions with no offsets. Those that are listed under their types are not `in_order`."""

    listed: list[Invented]  # each is taken for invented until it is found
    in_order: bool = True


@dataclass(slots=True)
class Entry:
    """Either a finished `sentence`, or a `text` with its `spans` and perhaps its `tokens`.

    A language model's answer has `strings` in place of spans, and may lack even its text.
    """

    line: int
    number: int  # of its record in the file
    sentence: Sentence | None = None
    text: str = ""
    spans: list[Span] = field(default_factory=list)
    tokens: list[TokenOffsets] | None = None
    counts_code_points: bool = False  # True where the tool settles what its offsets count
    task: str | None = None  # the same for several annotators' work on one text
    annotator: str = ""
    document: int | None = None  # of a text that says which it belongs to
    strings: Strings | None = None
    invented: list[Invented] = field(default_factory=list)  # as `convert` wrote them
    has_failed: bool = False
    id: str = ""  # of an answer that lacks its text
    record_id: str | int | None = None  # of a text that is only to be tagged


@dataclass(slots=True)
class AboutRecord:
    """A block whose errors get a line, and the record's number too if lines hold several."""

    file: SourceFile
    line: int
    number: int

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if error is None:
            return
        if isinstance(error, RecursionError):
            raise self.file.fault(self.line, "this record nests too deep") from None
        if isinstance(error, InputError):
            cause = str(error).removeprefix(f"{self.file.path}:{self.line}: ")
            if self.number > self.line:
                cause = f"in record {self.number}, {cause}"
            raise self.file.fault(self.line, cause) from None


def first_of(record: Record, keys: Iterable[str]) -> Any:
    for key in keys:
        if record.get(key) is not None:
            return record[key]
    return None


def lowered(record: Record) -> Record:
    """Give a copy whose keys are trimmed, and in lower case."""
    keys = _lowered_keys(tuple(record))
    return record.copy() if keys is None else dict(zip(keys, record.values(), strict=True))


@lru_cache(maxsize=256)
def _lowered_keys(keys: tuple[str, ...]) -> tuple[str, ...] | None:
    changed = tuple(str(key).strip().lower() for key in keys)
    return None if changed == keys else changed


def value_at(record: Record, path: str) -> Any:
    """Follow a key, or keys with dots between them, in any case. It may be MISSING."""
    value: Any = record
    whole = path.lower()
    for key in [whole] if whole in lowered(record) else whole.split("."):
        if isinstance(value, dict):
            value = lowered(value).get(key, MISSING)
        elif isinstance(value, list) and key.isdecimal() and len(key) < 9:
            value = value[int(key)] if int(key) < len(value) else MISSING
        else:
            return None if value is None else MISSING
    return value


def objects_in(record: Record, key: str) -> list[Record]:
    """Give the list of objects under a key, which may be missing or null."""
    value = record.get(key)
    if value is None:
        return []
    if not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        raise InputError(f'"{key}" must be a list of objects')
    return value


def integers(values: list[Any], name: str) -> list[int]:
    if set(map(type, values)) == {int} and min(values) >= 0:
        return values
    return [integer(value, name) for value in values]


def integer(value: Any, name: str) -> int:
    if type(value) is int and value >= 0:
        return value
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 18:
        return int(value)
    if not (type(value) is float and value.is_integer()) or value < 0:
        raise InputError(f'"{name}" must be a whole number, 0 or more')
    return int(value)


def as_score(value: Any) -> float:
    value = number_in(value) if isinstance(value, str) else value
    if type(value) not in (int, float) or not abs(value) <= 1e300:  # NaN fails this too
        raise InputError('a "score" must be a number')
    return float(value)
