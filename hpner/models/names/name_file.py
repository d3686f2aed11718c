"""A user's list of names: a table with a column of names and a column of types."""

import csv
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from hpner.system.errors import InputError, shorten
from hpner.text.plain_files import read_lines

LONGEST_NAME = 1_000  # in characters
LONGEST_TYPE = 100
_DELIMITERS = ",;\t|"
_MOST_LINES_ABOVE_HEADING = 20
_QUOTING = 'put a name that holds a quote or a comma in quotes, and write each quote in it as ""'


class Entry(NamedTuple):
    name: str
    type: str
    line: int


class _Heading(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]


def read_names(path: Path, encoding: str | None = None) -> Iterator[Entry]:
    """Give each row under the heading. Other columns, and a title above, are passed over."""
    lines = read_lines(path, encoding)
    first_lines = list(islice(lines, _MOST_LINES_ABOVE_HEADING))
    heading = _heading(path, first_lines)
    name_at, type_at = heading.columns.index("name"), heading.columns.index("type")
    width = len(heading.columns)
    for line, cells in _rows(path, heading, chain(first_lines[heading.line :], lines)):
        if any(cell.strip() for cell in cells[width:]):
            cause = f"too many columns: {len(cells)} under {width} headings; {_QUOTING}"
            raise InputError.at(path, line, cause)
        cells += [""] * (width - len(cells))
        entry = Entry(cells[name_at].strip(), cells[type_at].strip(), line)
        is_heading_again = entry.name.lower() == "name" and entry.type.lower() == "type"
        if not is_heading_again:
            _check(path, entry)
            yield entry


def _heading(path: Path, lines: list[str]) -> _Heading:
    for number, line in enumerate(lines, start=1):
        for delimiter in _DELIMITERS:
            columns = [cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)]
            if "name" in columns and "type" in columns:
                if columns.count("name") + columns.count("type") > 2:
                    raise InputError.at(path, number, "two columns have one heading; rename one")
                [cells] = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
                columns = [cell.strip().lower() for cell in cells]
                while not columns[-1]:
                    columns.pop()
                if "name" in columns and "type" in columns:
                    return _Heading(number, delimiter, columns)
    if not any(line.strip() for line in lines):
        raise InputError.at(path, None, "the file is empty: it holds no names")
    advice = "head one column name and another type, as in a first line name,type"
    raise InputError.at(path, 1, f"no heading says which column is which; {advice}")


def _rows(path: Path, heading: _Heading, lines: Iterator[str]) -> Iterator[tuple[int, list[str]]]:
    """Give the rows that hold anything, each with the line on which it starts."""
    reader = csv.reader(lines, delimiter=heading.delimiter, skipinitialspace=True, strict=True)
    line = heading.line + 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = heading.line + reader.line_num + 1
    except csv.Error as error:
        raise InputError.at(path, line, f"this row cannot be read ({error}); {_QUOTING}") from None


def _check(path: Path, entry: Entry) -> None:
    if not entry.name:
        cause = "this row has no name; fill it in, or delete the row"
    elif not entry.type:
        cause = f"{shorten(entry.name)} has no type; fill it in, or delete the row"
    elif "\n" in entry.name or "\n" in entry.type:  # a stray quote would swallow rows
        cause = f"a cell runs over several lines; give each name one line, and {_QUOTING}"
    elif len(entry.name) > LONGEST_NAME or len(entry.type) > LONGEST_TYPE:
        cause = f"a name has at most {LONGEST_NAME:,} characters, and a type {LONGEST_TYPE}"
    else:
        return
    raise InputError.at(path, entry.line, cause)
