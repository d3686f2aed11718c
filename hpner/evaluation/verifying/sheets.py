"""A review's unmarked mentions as a spreadsheet, and the marks that come back in it.

A spreadsheet sorts rows, turns text into numbers and dates, and saves in its own encoding. So a row
is known by an id of plain letters and digits, and a mention stands in brackets.
"""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from hpner.evaluation.verifying.review import Item, Review
from hpner.evaluation.verifying.sampling import one_line, spaced
from hpner.models.names.spelling import spelt
from hpner.system import versioned
from hpner.system.errors import InputError, counted, printable, shorten
from hpner.text.csv_rows import Heading, heading_with, numbered_rows
from hpner.text.plain_files import NotTextError, read_text
from hpner.text.row_files import MARK_HEADING
from hpner.text.spreadsheets import spreadsheet

FORMAT_VERSION = 1  # each id starts with it, which survives any sorting and saving
_VERSION_IN_AN_ID = re.compile(r"v(\d{1,9})-", re.IGNORECASE)
_ID, _MARK, _TYPE, _MENTION = "id", MARK_HEADING, "type", "mention"
_COLUMNS = (_ID, _MARK, _TYPE, _MENTION, "context")
_WORDS = {
    **dict.fromkeys(("y", "yes", "right", "true", "1"), True),
    **dict.fromkeys(("n", "no", "wrong", "false", "0"), False),
}
_ID_DIGITS = 8
_AGAIN = "take a new sheet from this review"


def write_sheet(review: Review) -> bytes:
    """Write a row for each unmarked mention. It has no score, and its place says nothing of one."""
    rows = []
    for index in review.unmarked:
        item = review.items[index]
        context = printable(spaced(f"{item.before}[[{item.mention}]]{item.after}").strip())
        rows.append((_id(review, index), "", item.type, _in_brackets(item), context))
    return spreadsheet(_COLUMNS, rows)


def read_sheet(review: Review, path: Path) -> dict[int, bool]:
    """Give the marks in a sheet, by their items' places. With them, the review must be finished."""
    places = {_id(review, index): index for index in range(len(review.items))}
    marks: dict[int, bool] = {}
    lines: dict[int, int] = {}
    for line, cells in _rows(path):
        version = _VERSION_IN_AN_ID.match(cells[_ID])
        if version and int(version[1]) > FORMAT_VERSION:
            raise versioned.other_version(path, int(version[1]), FORMAT_VERSION)
        try:
            index = _place(review, places, cells)
            if index in lines:
                raise InputError(f"this mention is on line {lines[index]} too; delete one row")
            lines[index] = line
            if cells[_MARK]:
                marks[index] = _mark(review, index, cells[_MARK])
        except InputError as error:
            raise InputError.at(path, line, str(error)) from None

    missing = [index for index in review.unmarked if index not in lines]
    if missing:
        first = _id(review, missing[0])
        cause = f"the sheet lacks {counted(len(missing), 'row')}, the first with the id {first}"
        raise InputError.at(path, None, f"{cause}; put the rows back, or {_AGAIN}")
    blank = [lines[index] for index in review.unmarked if index not in marks]
    if blank:
        cause = f"this row has no mark, and the sheet has {counted(len(blank), 'such row')}"
        advice = f"a promise needs every mark, so put y or n under {shorten(_MARK)}"
        raise InputError.at(path, min(blank), f"{cause}; {advice}")
    return marks


def _id(review: Review, index: int) -> str:
    return f"v{FORMAT_VERSION}-{review.digest[:_ID_DIGITS]}-{index + 1}"


def _in_brackets(item: Item) -> str:
    return f"[{printable(one_line(item.mention))}]"


def _place(review: Review, places: dict[str, int], cells: dict[str, str]) -> int:
    """Find a row's item, and check that the row still shows it."""
    index = places.get(cells[_ID].lower())
    if index is None:
        cause = f"the id {shorten(cells[_ID])} is not of this review's sample"
        raise InputError(f"{cause}; open the review that the sheet came from, or {_AGAIN}")
    item = review.items[index]
    for column, written in ((_MENTION, _in_brackets(item)), (_TYPE, item.type)):
        if not _could_be(cells[column], written):
            cause = f"the {column} here is {shorten(cells[column])}, and was {shorten(written)}"
            raise InputError(f"{cause}; change only the marks, and sort only whole rows")
    return index


def _could_be(cell: str, written: str) -> bool:
    """Compare texts, of which a spreadsheet's encoding keeps only the ASCII for sure."""
    cell = one_line(cell).lstrip("'")
    if spelt(cell, ignore_case=True) == spelt(written, ignore_case=True):
        return True
    parts = re.split(r"[^ -~]+", written)
    if len(parts) == 1 or not (cell.startswith(parts[0]) and cell.endswith(parts[-1])):
        return False
    remaining = iter(cell)
    return all(character in remaining for character in "".join(parts))


def _mark(review: Review, index: int, cell: str) -> bool:
    mark = _WORDS.get(cell.lower().lstrip("'"))
    if mark is None:
        raise InputError(f"{shorten(cell)} is not a mark; put y for right, or n for wrong")
    if review.marks[index] not in (None, mark):
        word, letter = ("wrong", "n") if mark else ("right", "y")
        cause = f"this mention has since been marked {word} in the review"
        raise InputError(f"{cause}; put {letter} here, or undo that mark")
    return mark


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Give each row that holds anything, with the line on which it starts."""
    try:
        text = read_text(path, "UTF-8")
    except NotTextError:  # Excel's plain CSV is in the system's own encoding, and ids are ASCII
        text = read_text(path, "latin-1")
    lines = list(io.StringIO(text))
    above, delimiter, names = _heading(path, lines)

    def fault(line: int, error: Exception) -> InputError:
        return InputError.at(path, line, f"this row cannot be read ({error}); {_AGAIN}")

    rows = numbered_rows(lines[above:], delimiter, above, fault, skips_spaces=True, is_strict=False)
    for line, cells in rows:
        cells = [cell.strip() for cell in cells] + [""] * len(names)
        row = {column: cells[names.index(column)] for column in _COLUMNS[:-1]}
        if (row[_ID] or row[_MARK] or row[_MENTION]) and row[_ID].lower() != _ID:
            yield line, row


def _heading(path: Path, lines: list[str]) -> Heading:
    needed = _COLUMNS[:-1]
    heading = heading_with(needed, lines)
    if heading and all(heading.names.count(column) == 1 for column in needed):
        return heading
    wanted = ", ".join(needed)
    cause = f"this is not a review's sheet: no line has each of its headings once ({wanted})"
    raise InputError.at(path, 1, f"{cause}; save the sheet as CSV, with its first row")
