"""Tables with a token on each row: column files, and CSV as spreadsheets save it."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from hpner.corpus.intake import MOST_TOKENS, Intake
from hpner.corpus.layout import Layout, find_layout
from hpner.corpus.rows import SAMPLE_ROWS, Row
from hpner.corpus.schemes import Tag, parse_tag
from hpner.corpus.sentences import Mention, Sentence
from hpner.corpus.tags import TagReader, number_in
from hpner.errors import InputError, shorten

_FEWEST_LONE_TOKENS = 6
_UNMARKED = (0, "")


def read_columns(intake: Intake, heading: Row | None, rows: Iterator[Row]) -> Iterator[Sentence]:
    head = list(islice(rows, SAMPLE_ROWS))
    while head and not any(row.cells for row in head) and (more := list(islice(rows, SAMPLE_ROWS))):
        head = more
    if not (sample := [row for row in head if row.cells]):
        return
    layout = find_layout(intake, heading, head)
    if layout.tag is None and intake.role != "text":
        cause = (
            "missing tag column: expected a token and its tag, parted by spaces, a tab or a comma"
        )
        raise intake.fault(sample[0].line, cause)

    checked = _checked(intake, layout, chain(head, rows), has_heading=bool(heading))
    tags, count, longest = TagReader(intake), 0, tuple[str, ...]()
    has_marks, documents = any(row.is_mark for row in head), dict[object, int]()
    for document, block in _blocks(intake, layout, checked):
        number, is_known = documents.setdefault(document, len(documents)), document != _UNMARKED
        sentence = _sentence(intake, layout, tags, block, number if has_marks or is_known else None)
        count, longest = count + 1, max(longest, sentence.tokens, key=len)
        yield sentence
    tags.finish()
    if count == 1 and "." in longest[:-1]:
        what = "no empty row or id marks a sentence's end, so all rows form one sentence"
        intake.note(what, None, len(longest))
    if count >= _FEWEST_LONE_TOKENS and tags.repaired and len(longest) == 1:
        cause = "an empty line follows every token; keep only those that end sentences"
        raise intake.fault(sample[0].line, cause)


def _checked(
    intake: Intake, layout: Layout, rows: Iterable[Row], *, has_heading: bool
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


def _width_fault(intake: Intake, row: Row, width: int) -> InputError:
    found = f"{shorten(' '.join(row.cells))} has {len(row.cells)}"
    if len(row.cells) > width:
        return intake.fault(row.line, f"too many columns: {found} where other rows have {width}")
    has_tag = len(row.cells) > 1 and parse_tag(row.cells[-1])
    missing = "missing column" if has_tag else "missing tag column"
    return intake.fault(row.line, f"{missing}: {found} of the {width} columns of other rows")


def _blocks(
    intake: Intake, layout: Layout, rows: Iterable[Row]
) -> Iterator[tuple[tuple[int, str], list[Row]]]:
    """Each sentence's rows, after its document: the marks before it, and its id."""
    block: list[Row] = []
    marks, ids, position, has_break = 0, ["", ""], -1, False
    place = marks, ids[0]
    has_ids = {layout.document, layout.sentence, layout.number} != {None}
    for row in rows:
        if not row.cells:
            marks, has_break = marks + row.is_mark, True
            continue
        if not (has_ids or has_break) and len(block) < MOST_TOKENS:  # most rows of most files
            block.append(row)
            continue
        # Where sentences have ids, an empty row is only spacing.
        starts = (has_break and layout.sentence is None) or marks != place[0]
        for index, column in enumerate((layout.document, layout.sentence)):
            if column is not None and row.cells[column] not in ("", ids[index]):
                starts, ids[index] = True, row.cells[column]
        if layout.number is not None and (cell := row.cells[layout.number][:18]).isdecimal():
            starts, position = starts or int(cell) < position, int(cell)
        if has_break and block and not starts:
            intake.note("empty rows inside a sentence, passed over", row.line - 1)
        if starts and block:
            yield place, block
            block = []
        place, has_break = (marks, ids[0]), False
        block.append(row)
        if len(block) > MOST_TOKENS:
            intake.check_limits(block[0].line, len(block))
    if block:
        yield place, block


def _sentence(
    intake: Intake, layout: Layout, reader: TagReader, rows: list[Row], document: int | None
) -> Sentence:
    columns = list(zip(*[row.cells for row in rows], strict=True))

    def column(index: int | None) -> tuple[str, ...] | None:
        return None if index is None else tuple(map(sys.intern, columns[index]))

    line, mentions = rows[0].line, tuple[Mention, ...]()
    if layout.tag is not None:
        texts = list(columns[layout.tag])
        if types := column(layout.type):
            texts = [r if r == "O" else f"{r}-{t}" for r, t in zip(texts, types, strict=True)]
        tags = [reader.parse(text, row.line) for text, row in zip(texts, rows, strict=True)]
        mentions = reader.mentions(
            tags, _scores(intake, layout, rows, tags), [r.line for r in rows]
        )
    tokens = column(layout.token) or ()
    return Sentence(
        tokens, mentions, document, line, None, column(layout.pos), column(layout.chunk)
    )


def _scores(intake: Intake, layout: Layout, rows: list[Row], tags: list[Tag]) -> list[float] | None:
    if layout.score is None:
        return None
    scores = [number_in(row.cells[layout.score]) for row in rows]
    for row, tag, score in zip(rows, tags, scores, strict=True):
        if score is None and tag.role != "O":
            raise intake.fault(
                row.line, f"the confidence {shorten(row.cells[layout.score])} is not a number"
            )
    return [score or 0.0 for score in scores]
