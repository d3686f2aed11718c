"""Tables for a spreadsheet, and the columns of those that a review gives."""

import csv
import io
from collections.abc import Iterable, Sequence

from hpner.text.row_files import inert
from hpner.text.rows import COLUMNS

KEPT_COLUMNS = (*COLUMNS, "mark")
MARK_COLUMNS = ("document", "start", "end", "text", "type", "score", "mark", "context")
NAME_COLUMNS = (
    *("name", "type", "mentions", "documents"),
    *("score", "example", "document", "start", "end", "mark"),
)


def spreadsheet(columns: Sequence[object], rows: Iterable[Sequence[object]]) -> bytes:
    """Write a table as CSV, with a byte order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    for row in (columns, *rows):
        writer.writerow(inert(cell) if isinstance(cell, str) else cell for cell in row)
    return text.getvalue().encode("utf-8-sig", "backslashreplace")


def is_a_reviews_heading(line: str) -> bool:
    """Say whether a file's first line is that of a review's table."""
    columns = tuple(line.strip().replace('"', "").split(","))
    return columns in (KEPT_COLUMNS, MARK_COLUMNS, NAME_COLUMNS)
