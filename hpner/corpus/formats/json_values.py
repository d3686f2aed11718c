"""The records of a JSON or JSON Lines file, each with its line."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from hpner.corpus.reading.source_file import SourceFile

_STARTS_AS_JSON = re.compile(r'\s*((\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*(\[\s*)?".*"\s*,\s*\{)')
_GAP = re.compile(r"\s*")
_COMMA = re.compile(r"\s*(,\s*|(?=\]))")
_OPENS_A_LIST = re.compile(r"\[\s*(?=[\[\]{]|$)")

Value = tuple[int, Any]


def looks_like_json(start: str) -> bool:
    return bool(_STARTS_AS_JSON.match(start))


def json_values(intake: SourceFile, lines: Iterator[str]) -> Iterator[Value]:
    """A line at a time, unless the first line opens a list or a record of several lines."""
    numbered = ((n, line) for n, line in enumerate(lines, start=1) if line.strip())
    number, first = next(numbered, (1, ""))
    if _OPENS_A_LIST.match(first.strip()) or first.strip() == "{" or _runs_on(intake, first):
        intake.check_file_size()
        yield from _whole(intake, "".join(chain(["\n" * (number - 1), first], lines)))
    elif first:
        for number, line in chain([(number, first)], numbered):  # noqa: B020
            value, end = _decoded(intake, line, len(line) - len(line.lstrip()), number)
            if line[end:].strip() not in ("", ","):
                cause = f"invalid JSON at column {end + 1}; write one record a line"
                raise intake.fault(number, cause)
            yield number, value


def _runs_on(intake: SourceFile, first: str) -> bool:
    return intake.path.suffix.lower() == ".json" and not first.rstrip().endswith(("}", "]"))


def _whole(intake: SourceFile, text: str) -> Iterator[Value]:
    place = 0
    line, counted = 1, 0
    is_in_list = False
    while (place := _skipped(_GAP, text, place)) < len(text):
        line, counted = line + text.count("\n", counted, place), place
        if is_in_list and text[place] == "]":
            place += 1
            is_in_list = False
        elif not is_in_list and _OPENS_A_LIST.match(text, place):
            place += 1
            is_in_list = True
        else:
            value, place = _decoded(intake, text, place, None)
            yield line, value
            if is_in_list and not _COMMA.match(text, place):
                break
            place = _skipped(_COMMA, text, place)
    if is_in_list:
        line = 1 + text.count("\n", 0, place)
        raise intake.fault(line, "invalid JSON: the list of records needs a comma or its ] here")


def _skipped(pattern: re.Pattern[str], text: str, place: int) -> int:
    return match.end() if (match := pattern.match(text, place)) else place


def _decoded(intake: SourceFile, text: str, place: int, line: int | None) -> tuple[Any, int]:
    try:
        return json.JSONDecoder().raw_decode(text, place)
    except json.JSONDecodeError as error:
        column = min(error.pos, len(text.rstrip())) + 1 if line else error.colno
        cause = f"invalid JSON at column {column} ({error.msg})"
        raise intake.fault(line or error.lineno, cause) from None
    except (RecursionError, ValueError):
        line = line or 1 + text.count("\n", 0, place)
        cause = "invalid JSON: it nests too deep, or a number is too long"
        raise intake.fault(line, cause) from None
