"""Checking that each row of a table has as many cells as its layout has columns."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from hpner.corpus.reading.batches import Batch, Cells
from hpner.corpus.reading.layout import Layout
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import shorten
from hpner.text.schemes import parse_tag


def at_full_width(
    file: SourceFile, layout: Layout, batches: Iterable[Batch], *, may_be_short: bool
) -> Iterator[Batch]:
    """Fill up the rows that may be short, and refuse those that do not fit the layout."""
    has_flush_rows = False
    for batch in batches:
        is_plain = not (batch.indented or batch.exact)
        if is_plain and set(map(len, batch.cells)) <= {0, layout.width}:
            has_flush_rows = has_flush_rows or any(batch.cells)
            yield batch
            continue
        rows = []
        for line, cells in zip(batch.lines, batch.cells, strict=True):
            if line not in batch.indented:
                has_flush_rows = has_flush_rows or bool(cells)
            elif has_flush_rows and _lacks_its_token(layout, cells):
                cells = ["", *cells]  # its token is a space
            if cells and len(cells) != layout.width:
                cells = _filled_up(file, layout, line, cells, may_be_short=may_be_short)
            if cells and "\n" in cells[layout.token]:
                cause = 'a quotation mark is not closed; in CSV, the token " is written """"'
                raise file.fault(line, cause)
            rows.append(cells)
        yield replace(batch, cells=rows)


def _lacks_its_token(layout: Layout, cells: Cells) -> bool:
    is_one_short = bool(cells) and len(cells) == layout.width - 1
    return is_one_short and layout.token == 0 and bool(parse_tag(cells[-1]))


def _filled_up(
    file: SourceFile, layout: Layout, line: int, cells: Cells, *, may_be_short: bool
) -> Cells:
    # An O may have no confidence, and a row's last cells are left out if they are empty.
    is_excused = may_be_short or len(cells) in (layout.score, layout.type)
    if not (is_excused and (layout.tag or 0) < len(cells) < layout.width):
        raise file.fault(line, _wrong_width(cells, layout.width))
    return [*cells, *[""] * (layout.width - len(cells))]


def _wrong_width(cells: Cells, width: int) -> str:
    found = f"{shorten(' '.join(cells))} has {len(cells)}"
    if len(cells) > width:
        return f"too many columns: {found} where other rows have {width}"
    has_tag = len(cells) > 1 and parse_tag(cells[-1])
    missing = "missing column" if has_tag else "missing tag column"
    return f"{missing}: {found} of the {width} columns of other rows"
