"""An entry is one labelled text, in the same form whichever tool wrote its record."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.tags import number_in
from hpner.system.errors import InputError, shorten
from hpner.text.sentences import Sentence, Span, TokenOffsets

Record = dict[str, Any]
_START = ("start", "start_offset", "start_char", "begin")
_END = ("end", "end_offset", "end_char")
_TYPE = ("label", "labels", "entity_group", "entity_type", "type", "entity", "tag")
_SCORE = ("score", "confidence", "probability", "prob")


@dataclass(slots=True)
class Entry:
    """Either a finished `sentence`, or a `text` with its `spans` and perhaps its `tokens`."""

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


@contextmanager
def about_record(file: SourceFile, line: int, number: int) -> Iterator[None]:
    """Give the block's errors a line, and the record's number too if lines hold several."""
    try:
        yield
    except RecursionError:
        raise file.fault(line, "this record nests too deep") from None
    except InputError as error:
        cause = str(error).removeprefix(f"{file.path}:{line}: ")
        raise file.fault(line, f"in record {number}, {cause}" if number > line else cause) from None


def first_of(record: Record, keys: tuple[str, ...]) -> Any:
    return next((record[key] for key in keys if record.get(key) is not None), None)


def lowered(record: Record) -> Record:
    return {str(key).strip().lower(): value for key, value in record.items()}


def integer(value: Any, name: str) -> int:
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 18:
        return int(value)
    if not (type(value) is int or (type(value) is float and value.is_integer())) or value < 0:
        raise InputError(f'"{name}" must be a whole number, 0 or more')
    return int(value)


def as_score(value: Any) -> float:
    value = number_in(value) if isinstance(value, str) else value
    if type(value) not in (int, float) or not abs(value) <= 1e300:  # NaN fails this too
        raise InputError('a "score" must be a number')
    return float(value)


def spans_in(item: Any, line: int, *, by_token: bool = False) -> list[Span]:
    """Read `[start, end, type]` or an object. One with several types gives a span for each."""
    if isinstance(item, list) and len(item) in (3, 4):
        is_scored = len(item) == 4 and (isinstance(item[3], float) or item[3] in (0, 1))
        score = item[3] if is_scored else None
        item = {"start": item[0], "end": item[1], "label": item[2], "score": score}
    if not isinstance(item, dict):
        raise InputError(f'{shorten(str(item))} is not a span, such as [0, 7, "ORG"]')
    item = lowered(item)
    if by_token:
        start = integer(item.get("token_start"), "token_start")
        end = integer(item.get("token_end"), "token_end") + 1
    else:
        start = integer(first_of(item, _START), "start")
        end = integer(first_of(item, _END), "end")
    types = first_of(item, _TYPE)
    types = types if isinstance(types, list) and types else [types]
    if not all(isinstance(name, str) and name.strip() for name in types):
        raise InputError('each span needs a "label", which is the name of its type')
    if str(item.get("entity"))[:2] in ("B-", "I-"):
        raise InputError("its spans are single pieces; give the pipeline an aggregation_strategy")
    score = first_of(item, _SCORE)
    score = None if score is None else as_score(score)
    quote = item["text"] if isinstance(item.get("text"), str) else None
    return [Span(start, end, name.strip(), line, score, quote) for name in types]
