"""Lines as rows of cells, whether spaces, tabs or a spreadsheet's separator part them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from hpner.corpus.reading.batches import Batch, Cells, Row, batched, in_batches
from hpner.corpus.reading.comments import KEY_VALUE_COMMENT
from hpner.corpus.reading.headings import is_heading
from hpner.corpus.reading.marks import DOCUMENT_MARK
from hpner.corpus.reading.plain_rows import Split, plain_batches
from hpner.corpus.reading.source_file import MOST_BYTES, SourceFile
from hpner.system.errors import InputError
from hpner.text.csv_rows import LINES_ABOVE_A_HEADING, numbered_rows
from hpner.text.schemes import bare_type, parse_tag

_QUOTED = re.compile('"([^"]|"")*"')
_CSV_SEPARATORS = ",;|"
_LABEL_STUDIO_FILLER = " -X- _ "  # between a token and a tag, either of which may hold spaces


def read_rows(file: SourceFile, lines: Iterator[str]) -> tuple[Row | None, Iterator[Batch]]:
    """Find the separator, and give the heading, if there is one, and the rows under it."""
    head = next(in_batches(lines), [])
    lines = chain(head, lines)
    quoted = _cells_with_quotes(head)
    for separator in (*_CSV_SEPARATORS, "\t", " "):
        split = _splitter(separator, quoted, is_exact=True)
        heading = _heading(file, head[:LINES_ABOVE_A_HEADING], split)
        if heading:
            below = islice(lines, heading.line, None)
            batches = _batches(file, below, separator, split, heading.line)
            return heading, (batch.without(heading.cells) for batch in batches)
    filled = [line for line in head[:200] if line.strip()]
    for separator in "|/":
        if _is_inline(filled, separator):
            return None, batched(_inline_rows(lines, separator))
    splits = {each: _splitter(each, quoted, is_exact=False) for each in (" ", *_CSV_SEPARATORS)}
    separator = max(splits, key=lambda each: sum(_has_tag(splits[each](line)) for line in filled))
    return None, _batches(file, lines, separator, splits[separator], 0)


def tab_rows(lines: Iterator[str]) -> Iterator[Row]:
    """Part each line of a format of tabs, also as a spreadsheet has padded it or made CSV of it."""
    head = next(in_batches(lines), [])
    split = _splitter(
        _separator_in_place_of_tabs(head[:100]), _cells_with_quotes(head), is_exact=True
    )
    return (Row(number, split(line)) for number, line in enumerate(chain(head, lines), start=1))


def _separator_in_place_of_tabs(head: list[str]) -> str:
    rows = [line[:10_000] for line in head if line.strip() and line.lstrip('"')[:1] != "#"]
    for separator in ";," if rows and not any("\t" in line for line in rows) else "":
        widths = {len(next(csv.reader([line], delimiter=separator))) for line in rows}
        if len(widths) == 1 and widths != {1}:
            return separator
    return "\t"


def first_cells(head: Sequence[str]) -> Iterator[Cells]:
    """Give the cells, parted by tabs, of each of a file's first lines that has any."""
    return (row.cells for row in tab_rows(line[:10_000] for line in head) if row.cells)


def _heading(file: SourceFile, lines: list[str], split: Split) -> Row | None:
    title_lines: list[int] = []
    for number, line in enumerate(lines, start=1):
        cells = [] if KEY_VALUE_COMMENT.match(line) else split(line)
        if is_heading(cells) or _is_named_by_user(file, cells):
            first = min(title_lines, default=None)
            file.note("lines above the heading, left out", first, len(title_lines))
            return Row(number, cells)
        if _has_tag(cells) and len(max(cells, key=len).split()) == 1:
            break
        if any(cells):
            title_lines.append(number)
    return None


def _is_named_by_user(file: SourceFile, cells: Cells) -> bool:
    keys = {key.lower() for key in file.keys.values() if not key.isdecimal()}
    is_named = len(cells) > 1 and any(cell.lower() in keys for cell in cells)
    return is_named and not any(parse_tag(cell) for cell in cells if len(cell) < 3 or "-" in cell)


def _has_tag(cells: Sequence[str]) -> bool:
    return any(map(parse_tag, cells[1:]))


def _cells_with_quotes(head: list[str]) -> list[str]:
    lines = {line for line in head if '"' in line}
    return [cell for line in lines for cell in line.rstrip("\n").split("\t") if '"' in cell]


def _splitter(separator: str, quoted: list[str], *, is_exact: bool) -> Split:
    if separator in _CSV_SEPARATORS:
        return lambda line: _trimmed(next(csv.reader([line[:10_000]], delimiter=separator), []))
    # A quotation mark is mostly just a token. A spreadsheet leaves none bare, and quotes few cells.
    inner = [cell[1:-1] for cell in quoted]
    all_need_quotes = all('"' in text or "," in text for text in inner)
    has_cause = is_exact or all_need_quotes or any(map(parse_tag, inner))
    is_quoted = has_cause and all(_QUOTED.fullmatch(cell) and len(cell) > 2 for cell in quoted)

    def split(line: str) -> list[str]:
        """Part a line at its tabs where it has any, so that a token may hold a space."""
        line = line.rstrip(" \t\n")
        if line[:1] == "\t" and not is_exact and " " in line and "\t" not in line.lstrip():
            line = line.lstrip(" \t")  # this tab only indents
        if "\t" not in line and not (is_exact and separator == "\t"):
            if _LABEL_STUDIO_FILLER in line:
                token, _, tag = line.partition(_LABEL_STUDIO_FILLER)
                if not any(map(_is_tag_or_number, tag.split()[1:])):
                    return [token.strip(" "), "-X-", "_", tag.strip(" ")]
            cells = line.split(" ")
            return list(filter(None, cells)) if "" in cells else cells
        cells = line.split("\t") if is_exact or "\t\t" not in line else re.split("\t+", line)
        cells = _trimmed(cells) if " " in line or not line else cells
        if '"' in line and (is_quoted or all(map(_QUOTED.fullmatch, filter(None, cells)))):
            return [c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in cells]
        return cells

    return split


def _is_tag_or_number(word: str) -> bool:
    return word == "O" or word[:2] in ("B-", "I-") or ("." in word and word[0].isdigit())


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip(" ") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _batches(
    file: SourceFile, lines: Iterable[str], separator: str, split: Split, done: int
) -> Iterator[Batch]:
    """Give the rows of the lines, of which `done` came before these."""
    if separator in _CSV_SEPARATORS:
        return batched(_csv_rows(file, lines, separator, done))
    return plain_batches(file, iter(lines), split, done)


def _csv_rows(file: SourceFile, lines: Iterable[str], separator: str, done: int) -> Iterator[Row]:
    def fault(line: int, error: Exception) -> InputError:
        cause = f'a quotation mark is not closed ({error}); in CSV, the token " is written """"'
        return file.fault(line, cause)

    csv.field_size_limit(MOST_BYTES)
    for number, exact in numbered_rows(lines, separator, done, fault):
        cells = _trimmed(exact)
        is_mark = any(map(DOCUMENT_MARK.match, cells[:2]))
        yield Row(number, [] if is_mark else cells, is_mark, exact)


def _is_inline(lines: Sequence[str], separator: str) -> bool:
    """Say whether each line is a sentence, as in `Oslo|NNP|B-LOC grew|VBD|O`."""
    items = [item.rpartition(separator) for line in lines for item in line.split()]
    tagged = sum(bool(token and (parse_tag(tag) or bare_type(tag))) for token, _, tag in items)
    has_tags = any(parse_tag(tag) for token, _, tag in items if token)
    return has_tags and len(items) > len(lines) and tagged > 0.9 * len(items)


def _inline_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    splits = 0
    for number, line in enumerate(lines, start=1):
        items = [item for item in re.split("[ \t\n]", line) if item]
        splits = splits or min((item.count(separator) for item in items), default=0)
        yield from (Row(number, item.rsplit(separator, splits)) for item in items)
        yield Row(number, [])
