"""One labelled text of a JSON, Parquet or CSV file, whichever tool wrote it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from hpner.corpus.reading.gold_tokens import TokenOffsets
from hpner.corpus.reading.tags import number_in
from hpner.system.errors import InputError, shorten
from hpner.text.sentences import Sentence, Span

Record = dict[str, Any]
_START = ("start", "start_offset", "start_char", "begin")
_END = ("end", "end_offset", "end_char")
_TYPE = ("label", "labels", "entity_group", "entity_type", "type", "entity", "tag")
_SCORE = ("score", "confidence", "probability", "prob")


@dataclass(slots=True)
class Entry:
    """Either a finished `sentence`, or a `text` with its `spans` and perhaps its `tokens`.

    `units` is what the offsets count, where the tool settles that. Entries with the same `task`
    are several annotators' work on one text.
    """

    line: int
    record: int
    sentence: Sentence | None = None
    text: str = ""
    spans: list[Span] = field(default_factory=list)
    tokens: list[TokenOffsets] | None = None
    units: Literal["code-points"] | None = None
    task: str | None = None
    annotator: str = ""
    document: int | None = None  # of a text that says which it belongs to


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


def number(value: Any) -> float:
    value = number_in(value) if isinstance(value, str) else value
    if type(value) not in (int, float) or not abs(value) <= 1e300:  # NaN fails this too
        raise InputError('a "score" must be a number')
    return float(value)


def spans_in(item: Any, line: int, *, by_token: bool = False) -> list[Span]:
    """`[start, end, type]` or an object. One with several types is a span for each."""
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
        start, end = (integer(first_of(item, keys), keys[0]) for keys in (_START, _END))
    types = first_of(item, _TYPE)
    types = types if isinstance(types, list) and types else [types]
    if not all(isinstance(name, str) and name.strip() for name in types):
        raise InputError('each span needs a "label", which is the name of its type')
    if str(item.get("entity"))[:2] in ("B-", "I-"):
        raise InputError("its spans are single pieces; give the pipeline an aggregation_strategy")
    if (score := first_of(item, _SCORE)) is not None:
        score = number(score)
    quote = item["text"] if isinstance(item.get("text"), str) else None
    return [Span(start, end, name.strip(), line, score, quote) for name in types]
