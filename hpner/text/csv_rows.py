"""The heading and the rows of a CSV file, as people and spreadsheets save it."""

import csv
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from hpner.system.errors import InputError

DELIMITERS = ",;\t|"
LINES_ABOVE_A_HEADING = 20
_LONGEST_HEADING = 10_000


class Heading(NamedTuple):
    """A line that names a table's columns, which are trimmed and in lower case."""

    line: int
    delimiter: str
    names: list[str]


def headings_of(line: str, number: int) -> Iterator[Heading]:
    """Read a line as a heading with each delimiter in turn."""
    for delimiter in DELIMITERS:
        reader = csv.reader([line[:_LONGEST_HEADING]], delimiter=delimiter, skipinitialspace=True)
        yield Heading(number, delimiter, [cell.strip().lower() for cell in next(reader, [])])


def heading_with(names: Iterable[str], lines: Iterable[str]) -> Heading | None:
    """Find the first heading that has all these names. A title may stand above it."""
    wanted = set(names)
    for number, line in enumerate(islice(lines, LINES_ABOVE_A_HEADING), start=1):
        for heading in headings_of(line, number):
            if wanted.issubset(heading.names):
                return heading
    return None


def numbered_rows(
    lines: Iterable[str],
    delimiter: str,
    done: int,
    fault: Callable[[int, csv.Error], InputError],
    *,
    skips_spaces: bool = False,
    is_strict: bool = True,
) -> Iterator[tuple[int, list[str]]]:
    """Give each row with the line on which it starts. `done` lines came before these."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=skips_spaces, strict=is_strict)
    line = done + 1
    try:
        for cells in reader:
            yield line, cells
            line = done + reader.line_num + 1
    except csv.Error as error:
        raise fault(line, error) from None
