"""JSON Lines, and JSON that holds a list of records or records of several lines."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import msgspec

from hpner.corpus.formats.answers import is_an_answer
from hpner.corpus.formats.parquet import label_names_beside
from hpner.corpus.formats.records import read_any_records
from hpner.corpus.reading.records.own import own_sentence
from hpner.corpus.reading.records.reader import NumberedValue
from hpner.corpus.reading.source_file import SourceFile
from hpner.text.sentences import Sentence

SUFFIXES = (".json", ".jsonl", ".ndjson")
_STARTS_AS_JSON = re.compile(
    r'(\s|null,?|\[\],?|\{\},?)*+((\[\s*){0,2}\{\s*"[^"\n]*"\s*:|\[\s*(\[\s*)?".*"\s*,\s*\{)'
)
_LONGEST_ANSWER = 10**6
_NOT_SPACE = re.compile(r"\S")
_COMMA = re.compile(r"\s*(,\s*|(?=\]))")
# A list that starts with a string is one of spaCy's pairs, unless that string is an answer's JSON.
_OPENS_A_LIST = re.compile(r'\[\s*(?=[\[\]{]|null|$|"(```|\[?\{\\"|\[\]"))')


def recognises(head: Sequence[str]) -> bool:
    return bool(_STARTS_AS_JSON.match("".join(line[:10_000] for line in head[:20])))


def read(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    return read_any_records(file, _values(file, lines), label_names_beside(file.path, file))


def _values(file: SourceFile, lines: Iterator[str]) -> Iterator[NumberedValue]:
    """Decode a line at a time, unless the first line opens a list or a record of several lines."""
    filled = ((number, line) for number, line in enumerate(lines, start=1) if line.strip())
    first_number, first = next(filled, (1, ""))
    runs_on = file.path.suffix.lower() == ".json" and not first.rstrip().endswith(
        ("}", "]", "null")
    )
    opens_records = _OPENS_A_LIST.match(first.strip()) and not _is_one_answer(file, first)
    if runs_on or first.strip() == "{" or opens_records:
        file.check_file_size()
        yield from _values_of_whole(file, "".join(["\n" * (first_number - 1), first, *lines]))
    elif first:
        may_be_own = not (file.keys or file.format or file.role == "text")
        for number, line in chain([(first_number, first)], filled):
            sentence = own_sentence(file, line, number) if may_be_own else None
            yield number, sentence or _value_of_line(file, line, number)


def _value_of_line(file: SourceFile, line: str, number: int) -> Any:
    try:
        return msgspec.json.decode(line)
    except (RecursionError, ValueError):  # Python's slower decoder allows NaN, and finds the column
        value, end = _decoded(file, line, len(line) - len(line.lstrip()), number)
    if line[end:].strip() not in ("", ","):
        raise file.fault(number, f"invalid JSON at column {end + 1}; write one record a line")
    return value


def _is_one_answer(file: SourceFile, line: str) -> bool:
    if file.role != "predictions" or len(line) > _LONGEST_ANSWER:
        return False
    try:
        return is_an_answer(json.loads(line))
    except (RecursionError, ValueError):
        return False


def _values_of_whole(file: SourceFile, text: str) -> Iterator[NumberedValue]:
    """Decode a list's items one by one, so that each has its line."""
    line, last_start, end = 1, 0, 0
    is_in_list = False
    while True:
        found = _NOT_SPACE.search(text, end)
        start = found.start() if found else len(text)
        line += text.count("\n", last_start, start)
        last_start = start
        if not found:
            break
        is_bracket = text[start] == "]" if is_in_list else _OPENS_A_LIST.match(text, start)
        if is_bracket:
            end = start + 1
            is_in_list = not is_in_list
            continue
        value, end = _decoded(file, text, start, None)
        yield line, value
        comma = _COMMA.match(text, end)
        if comma:
            end = comma.end()
        elif is_in_list:
            line += text.count("\n", start, end)
            break
    if is_in_list:
        raise file.fault(line, "invalid JSON: the list of records needs a comma or its ] here")


def _decoded(file: SourceFile, text: str, start: int, line: int | None) -> tuple[Any, int]:
    """Decode one value, and give its end too. `line` is None if `text` is the whole file."""
    try:
        return json.JSONDecoder().raw_decode(text, start)
    except json.JSONDecodeError as error:
        column = min(error.pos, len(text.rstrip())) + 1 if line else error.colno
        cause = f"invalid JSON at column {column} ({error.msg})"
        raise file.fault(line or error.lineno, cause) from None
    except (RecursionError, ValueError):
        cause = "invalid JSON: it nests too deep, or a number is too long"
        raise file.fault(line or 1 + text.count("\n", 0, start), cause) from None
