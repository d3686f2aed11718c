"""Lines to rows of cells, whether spaces, tabs or a spreadsheet's separator part them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from hpner.corpus.reading.headings import is_heading
from hpner.corpus.reading.source_file import MOST_BYTES, SourceFile
from hpner.text.schemes import bare_type, parse_tag

SAMPLE_ROWS = 20_000
_LINES_ABOVE_A_HEADING = 20
_DOCUMENT_MARK = re.compile(r'[ \t]*"?(-DOCSTART-|###MEDLINE:|# ?newdoc\b)', re.IGNORECASE)
_MARK_OPENERS = ' \t"-#'
_KEY_VALUE_COMMENT = re.compile(r"# ?[\w.:-]+( \w+)? =(\s|$)|# id[ \t]")
_QUOTED = re.compile('"([^"]|"")*"')
_SEPARATORS = ",;|"


@dataclass(slots=True)
class Row:
    """No cells is a break between sentences, and with `is_mark` between documents."""

    line: int
    cells: list[str]
    is_mark: bool = False
    exact: list[str] | None = None  # with their spaces, which offsets count


def read_rows(intake: SourceFile, lines: Iterator[str]) -> tuple[Row | None, Iterator[Row]]:
    """The heading, if there is one, and the rows under it."""
    head = list(islice(lines, SAMPLE_ROWS))
    rest = chain(head, lines)
    for separator in (*_SEPARATORS, "\t", " "):
        split = _splitter(separator, head, is_exact=True)
        if heading := _heading(intake, head[:_LINES_ABOVE_A_HEADING], split):
            rows = _rows(intake, islice(rest, heading.line, None), separator, split, heading.line)
            return heading, (row for row in rows if row.cells != heading.cells)
    filled = [line for line in head[:200] if line.strip()]
    if inline := next((s for s in "|/" if _is_inline(filled, s)), None):
        return None, _inline_rows(rest, inline)
    splitters = {s: _splitter(s, head, is_exact=False) for s in (" ", *_SEPARATORS)}
    separator = max(splitters, key=lambda s: sum(map(_has_tag, map(splitters[s], filled))))
    return None, _rows(intake, rest, separator, splitters[separator], 0)


def _heading(intake: SourceFile, lines: list[str], split: Callable[[str], list[str]]) -> Row | None:
    titles: list[int] = []
    for number, line in enumerate(lines, start=1):
        cells = [] if _KEY_VALUE_COMMENT.match(line) else split(line)
        if is_heading(cells):
            intake.note("lines above the heading, left out", next(iter(titles), None), len(titles))
            return Row(number, cells)
        if _has_tag(cells) and len(max(cells, key=len).split()) == 1:
            break
        if any(cells):
            titles.append(number)
    return None


def _has_tag(cells: Sequence[str]) -> bool:
    return any(map(parse_tag, cells[1:]))


def _splitter(separator: str, head: list[str], *, is_exact: bool) -> Callable[[str], list[str]]:
    if separator in _SEPARATORS:
        return lambda line: _trimmed(next(csv.reader([line[:10_000]], delimiter=separator), []))
    # A quotation mark is mostly just a token. A spreadsheet leaves none bare, and quotes few cells.
    quoted = [c for line in head if '"' in line for c in line.rstrip("\n").split("\t") if '"' in c]
    inner = [cell[1:-1] for cell in quoted]
    has_cause = (
        is_exact or any(map(parse_tag, inner)) or all(set(text) & set('",') for text in inner)
    )
    is_quoted = has_cause and all(_QUOTED.fullmatch(cell) and len(cell) > 2 for cell in quoted)

    def split(line: str) -> list[str]:
        """Tabs part the columns where there are any, so that a token may hold a space."""
        line = line.rstrip(" \t\n")
        if "\t" not in line and not (is_exact and separator == "\t"):
            return [*filter(None, line.split(" "))]
        cells = line.split("\t") if is_exact or "\t\t" not in line else re.split("\t+", line)
        cells = _trimmed(cells) if " " in line or not line else cells
        if '"' in line and (is_quoted or all(map(_QUOTED.fullmatch, filter(None, cells)))):
            return [c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in cells]
        return cells

    return split


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip(" ") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _rows(
    intake: SourceFile,
    lines: Iterable[str],
    separator: str,
    split: Callable[[str], list[str]],
    done: int,
) -> Iterator[Row]:
    if separator in _SEPARATORS:
        yield from _csv_rows(intake, lines, separator, done)
        return
    is_between = True
    for number, line in enumerate(lines, start=done + 1):
        cells = split(line)
        if line[:1] in _MARK_OPENERS and _DOCUMENT_MARK.match(line):
            cells = []
            yield Row(number, cells, is_mark=True)
        elif is_between and _is_comment(line, cells):
            continue
        else:
            yield Row(number, cells)
        is_between = not cells


def _is_comment(line: str, cells: list[str]) -> bool:
    """Only before a sentence's first row; even there, `#` with a tag is a token."""
    if not line.startswith("#"):
        return False
    is_token = any(map(parse_tag, cells[-2:])) or (
        len(cells) < 4 and cells[-1] == cells[-1].upper() and cells[-1].isalnum()
    )
    is_prose = line[1:2] in (" ", "\t") and len(cells) > 2 and not is_token
    return is_prose or bool(_KEY_VALUE_COMMENT.match(line))


def _csv_rows(intake: SourceFile, lines: Iterable[str], separator: str, done: int) -> Iterator[Row]:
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
        raise intake.fault(number, cause) from None


def _is_inline(lines: Sequence[str], separator: str) -> bool:
    """As in `Oslo|NNP|B-LOC grew|VBD|O`, with a sentence on each line."""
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
