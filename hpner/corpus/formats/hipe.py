"""HIPE 2020 and 2022: headed columns, documents in comments, and sentence ends as flags."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from hpner.corpus.reading.batches import Cells, Row, batched
from hpner.corpus.reading.headings import column_named
from hpner.corpus.reading.layout import Layout
from hpner.corpus.reading.rows import first_cells, tab_rows
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.tables import read_table
from hpner.text.csv_rows import LINES_ABOVE_A_HEADING
from hpner.text.sentences import Sentence

_TOKEN, _TAG = "TOKEN", "NE-COARSE-LIT"
_DOCUMENT = re.compile(r"# *(\w+:)?document_id\b")
_SENTENCE_END = re.compile("EndOfSentence|PySBDSegment", re.IGNORECASE)
_NESTED_LEFT_OUT = "nested mentions, left out without --overlaps keep"


def recognises(head: Sequence[str]) -> bool:
    return any(map(_is_heading, islice(first_cells(head), LINES_ABOVE_A_HEADING)))


def _is_heading(cells: Cells) -> bool:
    return {_TOKEN, _TAG} <= set(_names(cells))


def _names(cells: Cells) -> list[str]:
    return [re.sub("[ _]", "-", cell.upper()) for cell in cells]


def read(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    """Read the coarse, literal tags, or those of the column that is asked for."""
    rows = tab_rows(lines)
    heading = _heading(file, rows)
    names = _names(heading.cells)
    asked = file.labels_key or str(file.options.tag_column or _TAG)
    tag = column_named(asked, names, len(names))
    if tag is None:
        file.lacks_key(asked, heading.line)
        tag = names.index(_TAG)
    nested = column_named("NE-NESTED", names, 0) if names[tag] == _TAG else None
    flags = names.index("MISC") if "MISC" in names else -1
    is_kept = file.options.overlaps in ("keep", "shortest")
    layout = Layout(len(names), names.index(_TOKEN), tag, nested=nested if is_kept else None)
    if file.role == "text":  # a test set's tags may be masked
        layout = Layout(len(names), layout.token)

    def words() -> Iterator[Row]:
        for row in rows:
            cells = row.cells
            if cells and _is_comment(cells):
                if any(map(_DOCUMENT.match, cells)):
                    yield Row(row.line, [], is_mark=True)
            elif cells != heading.cells:
                if nested is not None and nested < len(cells):
                    if cells[nested] == "_":
                        row.cells = [*cells[:nested], "O", *cells[nested + 1 :]]
                    if not is_kept and cells[nested].startswith("B-") and file.role != "text":
                        file.note(_NESTED_LEFT_OUT, row.line)
                yield row

    def ends_sentence(cells: Cells) -> bool:
        return bool(_SENTENCE_END.search(cells[flags]))

    return read_table(
        file, layout, batched(words()), may_be_short=True, ends_sentence=ends_sentence
    )


def _heading(file: SourceFile, rows: Iterator[Row]) -> Row:
    for row in rows:
        if _is_heading(row.cells):
            return row
        file.note("lines above the heading, left out", row.line, bool(row.cells))
    raise file.fault(None, f"HIPE starts with the headings {_TOKEN} and {_TAG}")


def _is_comment(cells: Cells) -> bool:
    is_alone = cells.count("") == len(cells) - 1
    return cells[0].startswith("# ") or (is_alone and "".join(cells).startswith("#"))
