"""CSV with a text to tag on each row. A cell is kept to the character, since offsets count it."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from hpner.corpus.formats.records import read_any_records
from hpner.corpus.formats.sentence_csv import is_prose
from hpner.corpus.inputs.table_kinds import holds_texts
from hpner.corpus.reading.headings import column_named, named
from hpner.corpus.reading.records.ids import id_key
from hpner.corpus.reading.records.plain import TEXT_KEYS
from hpner.corpus.reading.records.reader import NumberedValue
from hpner.corpus.reading.source_file import MOST_BYTES, SourceFile
from hpner.system.errors import InputError, shorten
from hpner.text.csv_rows import DELIMITERS, LINES_ABOVE_A_HEADING, headings_of, numbered_rows
from hpner.text.plain_files import STANDARD_INPUT
from hpner.text.sentences import Sentence

SUFFIXES = (".csv", ".tsv")
_ROWS_SAMPLED = 100


class Heading(NamedTuple):
    line: int
    separator: str
    names: list[str]
    text_column: int


def heading_of(file: SourceFile, head: Sequence[str]) -> Heading | None:
    """Find the heading of a table of texts. A table of tokens has none that counts here."""
    csv.field_size_limit(MOST_BYTES)
    is_table = file.path.suffix.lower() in SUFFIXES or "text" in file.keys
    lines = head[: LINES_ABOVE_A_HEADING if is_table else 1]
    for number, line in enumerate(lines, start=1):
        separator, names = _as_heading(line)
        if number > 1 and "o" in names[1:]:  # a row of tags, whose token may be "text"
            break
        column = _text_column(file, names)
        has_ids = id_key(names) or "id" in file.keys
        is_piped_table = file.path == STANDARD_INPUT and "text" in names  # which has no suffix
        if column is None or not (is_table or has_ids or is_piped_table):
            continue
        sample = list(islice(csv.reader(head[number:], delimiter=separator), _ROWS_SAMPLED))
        if holds_texts(file, number, names, column, sample):
            return Heading(number, separator, names, column)
        break
    return None


def check_for_texts(file: SourceFile, head: Sequence[str]) -> None:
    """Refuse a table with no known column of texts, which would be read as one of tokens."""
    lines = [line for line in head if line.strip()]
    if file.path.suffix.lower() not in SUFFIXES or len(lines) < 2:
        return
    separator, names = _as_heading(lines[0])
    if named("token", names) or named("sentence", names) or file.keys.keys() - {"id", "text"}:
        return
    rows = list(csv.reader(lines[1:], delimiter=separator))
    has_prose = 4 * sum(any(map(is_prose, row)) for row in rows) > len(rows)
    if has_prose or id_key(names):
        wanted = shorten(file.keys.get("text", "text"))
        cause = f"no column is called {wanted}, among {shorten(', '.join(names))}"
        advice = "give the table a heading, and name the column with --keys text=COLUMN"
        raise file.fault(1 + head.index(lines[0]), f"{cause}; {advice}")


def _as_heading(line: str) -> tuple[str, list[str]]:
    """Find the separator that parts a line into the most names, and give those too."""
    _, separator, names = max(headings_of(line, 1), key=lambda heading: len(heading.names))
    return separator, names


def _text_column(file: SourceFile, names: list[str]) -> int | None:
    if not any(names):
        return None
    if "text" in file.keys:
        return column_named(file.keys["text"], names, len(names))
    return next((names.index(key) for key in TEXT_KEYS if key in names), None)


def read_texts(file: SourceFile, heading: Heading, lines: Iterable[str]) -> Iterator[Sentence]:
    """Read a record from each row. The lines must have their own ends."""
    remaining = iter(lines)
    titles = [line for line in islice(remaining, heading.line) if line.strip(" \r\n" + DELIMITERS)]
    file.note("lines above the heading, left out", None, len(titles) - 1)
    yield from read_any_records(file, _records(file, heading, remaining))
    for note in file.notes.values():
        file.options.hear(note)


def _records(file: SourceFile, heading: Heading, lines: Iterator[str]) -> Iterator[NumberedValue]:
    names = heading.names
    for line, cells in _rows(file, heading, lines):
        if any(cell.strip() for cell in cells[len(names) :]):
            cause = f"too many columns: {len(cells)} under {len(names)} headings"
            raise file.fault(line, f"{cause}; put a text that has the separator in quotation marks")
        cells += [""] * (len(names) - len(cells))
        record = {name: cell.strip() for name, cell in zip(names, cells, strict=False)}
        is_heading_again = [cell.strip("\ufeff ").lower() for cell in cells] == names
        if any(record.values()) and not is_heading_again:
            text = cells[heading.text_column]
            text_key = file.keys.get("text", "text").lower()
            yield line, record | {"text": text, text_key: text}


def _rows(
    file: SourceFile, heading: Heading, lines: Iterator[str]
) -> Iterator[tuple[int, list[str]]]:
    def fault(line: int, error: Exception) -> InputError:
        advice = 'in CSV, a text with " in it stands in quotation marks, and has "" there'
        return file.fault(line, f"a quotation mark is not closed ({error}); {advice}")

    has_tabs = heading.separator == "\t"
    lines = _with_quotes_closed(lines) if has_tabs else lines
    for line, cells in numbered_rows(lines, heading.separator, heading.line, fault):
        if has_tabs:
            _check_for_swallowed_rows(file, line, cells)
        yield line, cells


def _check_for_swallowed_rows(file: SourceFile, line: int, cells: list[str]) -> None:
    """Refuse a quoted row of several lines, if its first and last are whole rows by themselves."""
    lines = re.split(r"\r\n?|\n", "\t".join(cells))
    tabs = len(cells) - 1
    if tabs and len(lines) > 1 and min(lines[0].count("\t"), lines[-1].count("\t")) >= tabs:
        last = line + len(lines) - 1
        cause = f"a quotation runs from here to line {last}, so this could be one row or several"
        advice = 'if several, put each text with " in quotation marks, and write "" there'
        raise file.fault(line, f"{cause}; {advice}; if one, save the table with commas")


def _with_quotes_closed(lines: Iterator[str]) -> Iterator[str]:
    """Quote the cells of a row whose text starts with a quotation. TSV often quotes nothing."""
    is_inside_a_cell = False
    for line in lines:
        if '"' in line and not is_inside_a_cell and _goes_on_after_a_quotation(line):
            cells = line.rstrip("\r\n").replace('"', '""').split("\t")
            line = "\t".join(f'"{cell}"' for cell in cells) + "\n"
        elif is_inside_a_cell or '\t"' in f"\t{line}":
            is_inside_a_cell ^= line.count('"') % 2 == 1
        yield line


def _goes_on_after_a_quotation(line: str) -> bool:
    try:
        next(csv.reader([line], delimiter="\t", strict=True))
    except csv.Error as error:
        return "expected after" in str(error)
    return False
