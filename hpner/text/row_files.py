"""Rows of mentions as CSV and as Parquet, written as they come."""

import io
import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from hpner.text.rows import COLUMNS, Row

MARK_HEADING = "right? (y/n)"  # of the column that the user fills in, in a sheet to mark
CSV_HEADING = ",".join(COLUMNS) + "\n"
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_NEEDS_QUOTES = re.compile('[",;\t\r\n]')  # some spreadsheets part cells at a semicolon or a tab
_ROWS_IN_A_GROUP = 50_000


def inert(text: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    is_formula = text.lstrip().startswith(_FORMULA_STARTS) and text != "-"
    return f"'{text}" if is_formula else text


def csv_line(row: Row) -> str:
    has_score = row.score is not None and not math.isnan(row.score)
    score = row.score if has_score else ""
    document, text, type_ = _cell(str(row.document)), _cell(row.text), _cell(row.type)
    return f"{document},{row.start},{row.end},{text},{type_},{score},{row.promised}\n"


def _cell(text: str) -> str:
    text = inert(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def csv_parts(rows: Iterable[Row]) -> Iterator[bytes]:
    """Give a CSV file's bytes, in UTF-8."""
    yield CSV_HEADING.encode()
    for row in rows:
        yield csv_line(row).encode()


def parquet_parts(rows: Iterable[Row]) -> Iterator[bytes]:
    """Give a Parquet file's bytes. Each document's name is a string there, as in CSV."""
    import pyarrow as pa
    from pyarrow import parquet

    kinds = (
        pa.string(),
        pa.int64(),
        pa.int64(),
        pa.string(),
        pa.string(),
        pa.float64(),
        pa.bool_(),
    )
    schema = pa.schema(zip(COLUMNS, kinds, strict=True))
    written = _Outbox()
    remaining = iter(rows)
    with parquet.ParquetWriter(written, schema) as writer:
        for group in iter(lambda: list(islice(remaining, _ROWS_IN_A_GROUP)), []):
            documents, *others = zip(*group, strict=True)
            writer.write_table(pa.table([list(map(str, documents)), *others], schema=schema))
            yield written.take()
    yield written.take()


class _Outbox(io.RawIOBase):
    """A file that holds only what was written since the last `take`."""

    def __init__(self) -> None:
        self._held = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        self._held += content
        return len(content)

    def take(self) -> bytes:
        held = bytes(self._held)
        self._held.clear()
        return held
