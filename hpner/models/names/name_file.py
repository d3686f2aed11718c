"""A user's list of names: a table with a column of names and a column of types."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from hpner.system.errors import InputError, shorten
from hpner.text.csv_rows import LINES_ABOVE_A_HEADING, Heading, heading_with, numbered_rows
from hpner.text.plain_files import read_lines

LONGEST_NAME = 1_000  # in characters
LONGEST_TYPE = 100
_QUOTING = 'put a name that holds a quote or a comma in quotes, and write each quote in it as ""'


class Entry(NamedTuple):
    name: str
    type: str
    line: int


def read_names(path: Path, encoding: str | None = None) -> Iterator[Entry]:
    """Give each row under the heading. Other columns, and a title above, are passed over."""
    lines = read_lines(path, encoding)
    first_lines = list(islice(lines, LINES_ABOVE_A_HEADING))
    heading = _heading(path, first_lines)
    name_at, type_at = heading.names.index("name"), heading.names.index("type")
    width = len(heading.names)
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


def _heading(path: Path, lines: list[str]) -> Heading:
    heading = heading_with(("name", "type"), lines)
    if not any(line.strip() for line in lines):
        raise InputError.at(path, None, "the file is empty: it holds no names")
    if heading is None:
        advice = "head one column name and another type, as in a first line name,type"
        raise InputError.at(path, 1, f"no heading says which column is which; {advice}")
    if heading.names.count("name") + heading.names.count("type") > 2:
        raise InputError.at(path, heading.line, "two columns have one heading; rename one")
    while not heading.names[-1]:
        heading.names.pop()
    return heading


def _rows(path: Path, heading: Heading, lines: Iterator[str]) -> Iterator[tuple[int, list[str]]]:
    """Give the rows that hold anything, each with the line on which it starts."""

    def fault(line: int, error: Exception) -> InputError:
        return InputError.at(path, line, f"this row cannot be read ({error}); {_QUOTING}")

    rows = numbered_rows(lines, heading.delimiter, heading.line, fault, skips_spaces=True)
    return ((line, cells) for line, cells in rows if "".join(cells).strip())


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
