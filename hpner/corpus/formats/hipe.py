"""HIPE 2020 and 2022: headed columns, documents in comments, and sentence ends as flags."""

import re
from collections.abc import Iterator, Sequence

from hpner.corpus.reading.headings import column_named
from hpner.corpus.reading.layout import Layout
from hpner.corpus.reading.rows import Cells, Row, first_cells, tab_rows
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.tables import read_table
from hpner.text.sentences import Sentence

_HEADING = ["TOKEN", "NE-COARSE-LIT"]
_DOCUMENT = re.compile(r"# *(\w+:)?document_id\b")
_SENTENCE_END = re.compile("EndOfSentence|PySBDSegment")
_NESTED_LEFT_OUT = "nested mentions, left out without --overlaps keep"


def recognises(head: Sequence[str]) -> bool:
    return next(first_cells(head), [])[:2] == _HEADING


def read(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    """Read the coarse, literal tags, or those of the column that is asked for."""
    rows = tab_rows(lines)
    heading = next((row for row in rows if row.cells), Row(1, []))
    names = heading.cells
    if names[:1] != _HEADING[:1] or len(names) < 2:
        raise file.fault(heading.line, "HIPE starts with the headings TOKEN and NE-COARSE-LIT")
    asked = file.labels_key or str(file.options.tag_column or 2)
    tag = column_named(asked, names, len(names))
    if not tag:
        file.lacks_key(asked, heading.line)
    nested = names.index("NE-NESTED") if "NE-NESTED" in names and tag in (None, 1) else None
    is_kept = file.options.overlaps in ("keep", "shortest")
    layout = Layout(len(names), token=0, tag=tag or 1, nested=nested if is_kept else None)

    def words() -> Iterator[Row]:
        for row in rows:
            cells = row.cells
            if cells and _is_comment(cells):
                if _DOCUMENT.match(cells[0]):
                    yield Row(row.line, [], is_mark=True)
            elif cells != names:
                if nested is not None and nested < len(cells):
                    cells[nested] = "O" if cells[nested] == "_" else cells[nested]
                    if not is_kept and cells[nested].startswith("B-") and file.role != "text":
                        file.note(_NESTED_LEFT_OUT, row.line)
                yield row

    def ends_sentence(row: Row) -> bool:
        return bool(_SENTENCE_END.search(row.cells[-1]))

    return read_table(file, layout, words(), may_be_short=True, ends_sentence=ends_sentence)


def _is_comment(cells: Cells) -> bool:
    return cells[0].startswith("#") and (len(cells) == 1 or cells[0].startswith("# "))
