"""Any table with a token on each row: column files, and CSV as spreadsheets save it."""

from collections.abc import Iterator, Sequence
from itertools import islice

from hpner.corpus.reading.batches import Batch, Row, sampled
from hpner.corpus.reading.layout import Layout, find_layout
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.tables import read_table
from hpner.system.errors import shorten
from hpner.text.schemes import parse_tag
from hpner.text.sentences import Sentence


def read_columns(
    file: SourceFile, heading: Row | None, batches: Iterator[Batch]
) -> Iterator[Sentence]:
    head, batches = sampled(batches)
    filled = list(islice((row for row in head.rows() if row.cells), 200))
    if not filled:
        return
    layout = find_layout(file, heading, head)
    if layout.tag is None and file.role != "text":
        expected = "a token and its tag, parted by spaces, a tab or a comma"
        raise file.fault(filled[0].line, f"missing tag column: expected {expected}")
    if not heading and _starts_with_a_title(layout, filled, head.indented):
        cause = f"missing tag column: {shorten(' '.join(filled[0].cells))} has no tag"
        raise file.fault(filled[0].line, f"{cause}; if it is a title or a heading, delete it")
    yield from read_table(file, layout, batches, may_be_short=bool(heading))


def _starts_with_a_title(layout: Layout, rows: Sequence[Row], indented: set[int]) -> bool:
    first, *others = (row.cells for row in rows)
    may_be_tags = first[1:] if layout.token == 0 else first
    if any(parse_tag(cell) or cell == layout.outside for cell in may_be_tags):
        return False
    column = layout.width - 1 if layout.tag is None else layout.tag
    tags = [parse_tag(cells[column]) for cells in others if column < len(cells)]
    has_prefixes = any(tag and tag.role != "O" for tag in tags)
    is_misfit = len(first) != layout.width and rows[0].line not in indented
    return has_prefixes or (any(tags) and is_misfit)
