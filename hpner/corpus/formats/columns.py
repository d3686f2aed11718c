"""Tables with a token on each row: column files, and CSV as spreadsheets save it."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from hpner.corpus.reading.layout import Layout, find_layout
from hpner.corpus.reading.rows import SAMPLE_ROWS, Row
from hpner.corpus.reading.source_file import MOST_TOKENS, SourceFile
from hpner.corpus.reading.tags import TagReader, number_in
from hpner.system.errors import InputError, shorten
from hpner.text.schemes import Tag, parse_tag
from hpner.text.sentences import Mention, Sentence

_FEWEST_LONE_TOKENS = 6


class _Document(NamedTuple):
    """Told from others by how many marks come before it, and by its id."""

    marks: int = 0
    id: str = ""


def read_columns(
    intake: SourceFile, heading: Row | None, rows: Iterator[Row]
) -> Iterator[Sentence]:
    head = list(islice(rows, SAMPLE_ROWS))
    while head and not any(row.cells for row in head) and (more := list(islice(rows, SAMPLE_ROWS))):
        head = more
    if not (sample := [row for row in head if row.cells]):
        return
    layout = find_layout(intake, heading, head)
    if layout.tag is None and intake.role != "text":
        expected = "a token and its tag, parted by spaces, a tab or a comma"
        raise intake.fault(sample[0].line, f"missing tag column: expected {expected}")

    checked = _checked(intake, layout, chain(head, rows), has_heading=bool(heading))
    tags = TagReader(intake)
    has_marks = any(row.is_mark for row in head)
    numbers: dict[_Document, int] = {}
    count = 0
    longest: tuple[str, ...] = ()
    for document, block in _blocks(intake, layout, checked):
        number = numbers.setdefault(document, len(numbers))
        is_marked = has_marks or document != _Document()
        sentence = _sentence(intake, layout, tags, block, number if is_marked else None)
        count += 1
        longest = max(longest, sentence.tokens, key=len)
        yield sentence
    tags.finish()
    if count == 1 and "." in longest[:-1]:
        what = "no empty row or id marks a sentence's end, so all rows form one sentence"
        intake.note(what, None, len(longest))
    if count >= _FEWEST_LONE_TOKENS and tags.repaired and len(longest) == 1:
        cause = "an empty line follows every token; keep only those that end sentences"
        raise intake.fault(sample[0].line, cause)


def _checked(
    intake: SourceFile, layout: Layout, rows: Iterable[Row], *, has_heading: bool
) -> Iterator[Row]:
    width, token = layout.width, layout.token
    for row in rows:
        if (cells := row.cells) and len(cells) != width:
            # An O may have no confidence, and a row's last cells are left out if they are empty.
            may_be_short = has_heading or len(cells) in (layout.score, layout.type)
            if not (may_be_short and (layout.tag or 0) < len(cells) < width):
                raise _width_fault(intake, row, width)
            cells += [""] * (width - len(cells))
        if cells and not cells[token]:
            raise intake.fault(row.line, "the token column is empty")
        if cells and "\n" in cells[token]:
            cause = 'a quotation mark is not closed; in CSV, the token " is written """"'
            raise intake.fault(row.line, cause)
        yield row


def _width_fault(intake: SourceFile, row: Row, width: int) -> InputError:
    found = f"{shorten(' '.join(row.cells))} has {len(row.cells)}"
    if len(row.cells) > width:
        return intake.fault(row.line, f"too many columns: {found} where other rows have {width}")
    has_tag = len(row.cells) > 1 and parse_tag(row.cells[-1])
    missing = "missing column" if has_tag else "missing tag column"
    return intake.fault(row.line, f"{missing}: {found} of the {width} columns of other rows")


def _blocks(
    intake: SourceFile, layout: Layout, rows: Iterable[Row]
) -> Iterator[tuple[_Document, list[Row]]]:
    """Each sentence's document and rows."""
    block: list[Row] = []
    document = _Document()
    marks, document_id, sentence_id = 0, "", ""
    position = -1
    has_break = False
    has_ids = {layout.document, layout.sentence, layout.number} != {None}
    for row in rows:
        if not row.cells:
            marks += row.is_mark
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
        if layout.number is not None and (cell := row.cells[layout.number][:18]).isdecimal():
            starts = starts or int(cell) < position
            position = int(cell)
        if has_break and block and not starts:
            intake.note("empty rows inside a sentence, passed over", row.line - 1)
        if starts and block:
            yield document, block
            block = []
        if not block:
            document = _Document(marks, document_id)
        has_break = False
        block.append(row)
        if len(block) > MOST_TOKENS:
            intake.check_limits(block[0].line, len(block))
    if block:
        yield document, block


def _sentence(
    intake: SourceFile, layout: Layout, reader: TagReader, rows: list[Row], document: int | None
) -> Sentence:
    columns = list(zip(*[row.cells for row in rows], strict=True))

    def column(index: int | None) -> tuple[str, ...] | None:
        return None if index is None else tuple(map(sys.intern, columns[index]))

    mentions: tuple[Mention, ...] = ()
    if layout.tag is not None:
        texts = list(columns[layout.tag])
        if types := column(layout.type):
            texts = [r if r == "O" else f"{r}-{t}" for r, t in zip(texts, types, strict=True)]
        tags = [reader.parse(text, row.line) for text, row in zip(texts, rows, strict=True)]
        scores = _scores(intake, layout, rows, tags)
        mentions = reader.mentions(tags, scores, [row.line for row in rows])
    tokens = column(layout.token) or ()
    pos, chunk = column(layout.pos), column(layout.chunk)
    return Sentence(tokens, mentions, document, rows[0].line, pos=pos, chunk=chunk)


def _scores(
    intake: SourceFile, layout: Layout, rows: list[Row], tags: list[Tag]
) -> list[float] | None:
    if layout.score is None:
        return None
    scores = [number_in(row.cells[layout.score]) for row in rows]
    for row, tag, score in zip(rows, tags, scores, strict=True):
        if score is None and tag.role != "O":
            cause = f"the confidence {shorten(row.cells[layout.score])} is not a number"
            raise intake.fault(row.line, cause)
    return [score or 0.0 for score in scores]
