"""Lines as rows of cells, whether spaces, tabs or a spreadsheet's separator part them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from hpner.corpus.reading.comments import KEY_VALUE_COMMENT, RowPattern
from hpner.corpus.reading.headings import is_heading
from hpner.corpus.reading.source_file import MOST_BYTES, SourceFile
from hpner.text.schemes import bare_type, parse_tag

SAMPLE_ROWS = 20_000
RANGE_ROWS = "rows that stand for several words or for none, left out"
_LINES_ABOVE_A_HEADING = 20
_DOCUMENT_MARK = re.compile(r'[ \t]*"?(-DOCSTART-|###MEDLINE:|# ?newdoc\b)', re.IGNORECASE)
_MARK_OPENERS = ' \t"-#'
_QUOTED = re.compile('"([^"]|"")*"')
_CSV_SEPARATORS = ",;|"
_LABEL_STUDIO_FILLER = " -X- _ "  # between a token and a tag, either of which may hold spaces

Cells = list[str]
_Split = Callable[[str], Cells]


@dataclass(slots=True)
class Row:
    """A line's cells. With none it is a break between sentences or, if `is_mark`, documents."""

    line: int
    cells: Cells
    is_mark: bool = False
    exact: list[str] | None = None  # with their spaces, which offsets count
    is_indented: bool = False


def read_rows(file: SourceFile, lines: Iterator[str]) -> tuple[Row | None, Iterator[Row]]:
    """Find the separator, and give the heading, if there is one, and the rows under it."""
    head = list(islice(lines, SAMPLE_ROWS))
    lines = chain(head, lines)
    for separator in (*_CSV_SEPARATORS, "\t", " "):
        split = _splitter(separator, head, is_exact=True)
        heading = _heading(file, head[:_LINES_ABOVE_A_HEADING], split)
        if heading:
            below = islice(lines, heading.line, None)
            rows = _rows(file, below, separator, split, heading.line)
            return heading, (row for row in rows if row.cells != heading.cells)
    filled = [line for line in head[:200] if line.strip()]
    for separator in "|/":
        if _is_inline(filled, separator):
            return None, _inline_rows(lines, separator)
    splits = {each: _splitter(each, head, is_exact=False) for each in (" ", *_CSV_SEPARATORS)}
    separator = max(splits, key=lambda each: sum(_has_tag(splits[each](line)) for line in filled))
    return None, _rows(file, lines, separator, splits[separator], 0)


def tab_rows(lines: Iterator[str]) -> Iterator[Row]:
    """Part each line of a format of tabs, also as a spreadsheet has padded it or made CSV of it."""
    head = list(islice(lines, SAMPLE_ROWS))
    split = _splitter(_separator_in_place_of_tabs(head[:100]), head, is_exact=True)
    return (Row(number, split(line)) for number, line in enumerate(chain(head, lines), start=1))


def _separator_in_place_of_tabs(head: list[str]) -> str:
    rows = [line[:10_000] for line in head if line.strip() and line.lstrip('"')[:1] != "#"]
    for separator in ";," if rows and not any("\t" in line for line in rows) else "":
        widths = {len(next(csv.reader([line], delimiter=separator))) for line in rows}
        if len(widths) == 1 and widths != {1}:
            return separator
    return "\t"


def first_cells(head: Sequence[str]) -> Iterator[list[str]]:
    """Give the cells, parted by tabs, of each of a file's first lines that has any."""
    return (row.cells for row in tab_rows(line[:10_000] for line in head) if row.cells)


def _heading(file: SourceFile, lines: list[str], split: _Split) -> Row | None:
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


def _splitter(separator: str, head: list[str], *, is_exact: bool) -> _Split:
    if separator in _CSV_SEPARATORS:
        return lambda line: _trimmed(next(csv.reader([line[:10_000]], delimiter=separator), []))
    # A quotation mark is mostly just a token. A spreadsheet leaves none bare, and quotes few cells.
    quoted = [c for line in head if '"' in line for c in line.rstrip("\n").split("\t") if '"' in c]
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
            return list(filter(None, line.split(" ")))
        cells = line.split("\t") if is_exact or "\t\t" not in line else re.split("\t+", line)
        cells = _trimmed(cells) if " " in line or not line else cells
        if '"' in line and (is_quoted or all(map(_QUOTED.fullmatch, filter(None, cells)))):
            return [c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in cells]
        return cells

    return split


def _is_tag_or_number(word: str) -> bool:
    return word == "O" or word[:2] in ("B-", "I-") or ("." in word and word[0].isdigit())


def _trimmed(cells: Cells) -> list[str]:
    cells = [cell.strip(" ") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _rows(
    file: SourceFile, lines: Iterable[str], separator: str, split: _Split, done: int
) -> Iterator[Row]:
    """Give the rows of the lines, of which `done` came before these."""
    if separator in _CSV_SEPARATORS:
        yield from _csv_rows(file, lines, separator, done)
        return
    lines = iter(lines)
    head = list(islice(lines, 500))
    pattern = RowPattern.of([(line, split(line)) for line in head])
    is_between_sentences = True
    for number, line in enumerate(chain(head, lines), start=done + 1):
        is_mark = line[:1] in _MARK_OPENERS and bool(_DOCUMENT_MARK.match(line))
        cells = [] if is_mark else split(line)
        if pattern.is_numbered and cells and pattern.is_no_word(cells):
            file.note(RANGE_ROWS, number)
        elif is_mark or not (is_between_sentences and pattern.is_comment(line, cells)):
            yield Row(number, cells, is_mark, None, line[:1] == " ")
            is_between_sentences = not cells


def _csv_rows(file: SourceFile, lines: Iterable[str], separator: str, done: int) -> Iterator[Row]:
    csv.field_size_limit(MOST_BYTES)
    reader = csv.reader(lines, delimiter=separator, strict=True)
    number = done + 1
    try:
        for exact in reader:
            cells = _trimmed(exact)
            is_mark = any(map(_DOCUMENT_MARK.match, cells[:2]))
            yield Row(number, [] if is_mark else cells, is_mark, exact)
            number = done + reader.line_num + 1
    except csv.Error as error:
        cause = f'a quotation mark is not closed ({error}); in CSV, the token " is written """"'
        raise file.fault(number, cause) from None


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
