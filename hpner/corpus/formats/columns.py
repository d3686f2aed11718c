"""Tables with a token on each row: column files, and CSV as spreadsheets save it."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from hpner.corpus.reading.layout import Layout, find_layout
from hpner.corpus.reading.rows import SAMPLE_ROWS, Row
from hpner.corpus.reading.source_file import MOST_TOKENS, SourceFile
from hpner.corpus.reading.tags import TagReader, number_in
from hpner.system.errors import shorten
from hpner.text.schemes import Tag, parse_tag
from hpner.text.sentences import Mention, Sentence

_FEWEST_LONE_TOKENS = 6


class _Document(NamedTuple):
    """A document, which is known by how many marks come before it, and by its id."""

    marks: int = 0
    id: str = ""


_Block = tuple[_Document, list[Row]]  # one sentence's rows


def read_columns(file: SourceFile, heading: Row | None, rows: Iterator[Row]) -> Iterator[Sentence]:
    samples = iter(lambda: list(islice(rows, SAMPLE_ROWS)), [])
    head = next((sample for sample in samples if any(row.cells for row in sample)), None)
    if head is None:
        return
    first_line = next(row.line for row in head if row.cells)
    layout = find_layout(file, heading, head)
    if layout.tag is None and file.role != "text":
        expected = "a token and its tag, parted by spaces, a tab or a comma"
        raise file.fault(first_line, f"missing tag column: expected {expected}")

    checked = _checked(file, layout, heading, chain(head, rows))
    reader = TagReader(file)
    has_marks = any(row.is_mark for row in head)
    numbers: dict[_Document, int] = {}
    count = 0
    longest: tuple[str, ...] = ()
    for document, block in _blocks(file, layout, checked):
        number = numbers.setdefault(document, len(numbers))
        is_marked = has_marks or document != _Document()
        sentence = _sentence(file, layout, reader, block, number if is_marked else None)
        count += 1
        longest = max(longest, sentence.tokens, key=len)
        yield sentence
    reader.finish()
    if count == 1 and "." in longest[:-1]:
        what = "no empty row or id marks a sentence's end, so all rows form one sentence"
        file.note(what, None, len(longest))
    if count >= _FEWEST_LONE_TOKENS and reader.repaired and len(longest) == 1:
        cause = "an empty line follows every token; keep only those that end sentences"
        raise file.fault(first_line, cause)


def _checked(
    file: SourceFile, layout: Layout, heading: Row | None, rows: Iterable[Row]
) -> Iterator[Row]:
    """Fill up the rows that may be short, and refuse those that do not fit the layout."""
    width, token = layout.width, layout.token
    for row in rows:
        cells = row.cells
        if cells and len(cells) != width:
            # An O may have no confidence, and a row's last cells are left out if they are empty.
            may_be_short = heading or len(cells) in (layout.score, layout.type)
            if not (may_be_short and (layout.tag or 0) < len(cells) < width):
                raise file.fault(row.line, _wrong_width(cells, width))
            cells += [""] * (width - len(cells))
        if cells and not cells[token]:
            raise file.fault(row.line, "the token column is empty")
        if cells and "\n" in cells[token]:
            cause = 'a quotation mark is not closed; in CSV, the token " is written """"'
            raise file.fault(row.line, cause)
        yield row


def _wrong_width(cells: list[str], width: int) -> str:
    found = f"{shorten(' '.join(cells))} has {len(cells)}"
    if len(cells) > width:
        return f"too many columns: {found} where other rows have {width}"
    has_tag = len(cells) > 1 and parse_tag(cells[-1])
    missing = "missing column" if has_tag else "missing tag column"
    return f"{missing}: {found} of the {width} columns of other rows"


def _blocks(file: SourceFile, layout: Layout, rows: Iterable[Row]) -> Iterator[_Block]:
    """Group rows into sentences, by empty rows, ids or the tokens' numbers."""
    block: list[Row] = []
    document = _Document()
    marks, document_id, sentence_id = 0, "", ""
    position = -1
    has_break = False
    has_ids = {layout.document, layout.sentence, layout.number} != {None}
    for row in rows:
        if not row.cells:
            if row.is_mark:
                marks += 1
            has_break = True
            continue
        if not (has_ids or has_break) and len(block) < MOST_TOKENS:  # most rows of most files
            block.append(row)
            continue
        # Where sentences have ids, an empty row is only spacing.
        starts = (has_break and layout.sentence is None) or marks != document.marks
        if layout.document is not None and row.cells[layout.document] not in ("", document_id):
            starts = True
            document_id = row.cells[layout.document]
        if layout.sentence is not None and row.cells[layout.sentence] not in ("", sentence_id):
            starts = True
            sentence_id = row.cells[layout.sentence]
        digits = "" if layout.number is None else row.cells[layout.number][:18]
        if digits.isdecimal():
            starts = starts or int(digits) < position
            position = int(digits)
        if has_break and block and not starts:
            file.note("empty rows inside a sentence, passed over", row.line - 1)
        if starts and block:
            yield document, block
            block = []
        if not block:
            document = _Document(marks, document_id)
        has_break = False
        block.append(row)
        file.check_length(block[0].line, len(block))
    if block:
        yield document, block


def _sentence(
    file: SourceFile, layout: Layout, reader: TagReader, rows: list[Row], document: int | None
) -> Sentence:
    columns = list(zip(*[row.cells for row in rows], strict=True))

    def column(index: int | None) -> tuple[str, ...] | None:
        return None if index is None else tuple(map(sys.intern, columns[index]))

    mentions: tuple[Mention, ...] = ()
    if layout.tag is not None:
        texts = list(columns[layout.tag])
        if layout.type is not None:
            pairs = zip(texts, columns[layout.type], strict=True)
            texts = ["O" if role == "O" else f"{role}-{type_}" for role, type_ in pairs]
        tags = [reader.parse(text, row.line) for text, row in zip(texts, rows, strict=True)]
        scores = None if layout.score is None else _scores(file, layout.score, rows, tags)
        mentions = reader.mentions(tags, scores, [row.line for row in rows])
    tokens = column(layout.token) or ()
    pos, chunk = column(layout.pos), column(layout.chunk)
    return Sentence(tokens, mentions, document, rows[0].line, pos=pos, chunk=chunk)


def _scores(file: SourceFile, column: int, rows: list[Row], tags: list[Tag]) -> list[float]:
    scores = [number_in(row.cells[column]) for row in rows]
    for row, tag, score in zip(rows, tags, scores, strict=True):
        if score is None and tag.role != "O":
            cause = f"the confidence {shorten(row.cells[column])} is not a number"
            raise file.fault(row.line, cause)
    return [score or 0.0 for score in scores]
