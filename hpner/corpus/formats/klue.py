"""KLUE's Korean corpus: a character and its tag on each row, under comments that start with ##."""

from collections.abc import Iterator, Sequence

from hpner.corpus.reading.batches import Cells, batched
from hpner.corpus.reading.layout import Layout
from hpner.corpus.reading.rows import first_cells, tab_rows
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.tables import read_table
from hpner.text.schemes import parse_tag
from hpner.text.sentences import Sentence


def recognises(head: Sequence[str]) -> bool:
    rows = list(first_cells(head))
    characters = [cells for cells in rows if not _is_comment(cells)]
    are_tagged = all(len(c) == 2 and len(c[0]) <= 1 and parse_tag(c[1]) for c in characters)
    return bool(characters) and rows[0][0].startswith("## ") and are_tagged


def read(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    rows = (row for row in tab_rows(lines) if not (row.cells and _is_comment(row.cells)))
    return read_table(file, Layout(2, token=0, tag=1), batched(rows))


def _is_comment(cells: Cells) -> bool:
    return cells[0].startswith("##") and len(cells[0]) > 2
