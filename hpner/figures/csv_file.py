"""A table as a CSV file that a spreadsheet opens safely, with each interval as two numbers."""

import codecs
import csv
from collections.abc import Iterable
from typing import Any

import pandas as pd

from hpner.figures.tables import Estimate
from hpner.text.row_files import csv_parts, inert
from hpner.text.rows import Row


def as_csv(table: pd.DataFrame) -> bytes:
    """Write a table as CSV, with a byte order mark, without which Excel misreads UTF-8."""
    safe = _with_interval_columns(table).map(_inert).rename(columns=_inert)
    return safe.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC).encode("utf-8-sig")


def mentions_as_csv(rows: Iterable[Row]) -> bytes:
    """Write mentions as `hpner tag` does, after a byte order mark."""
    return codecs.BOM_UTF8 + b"".join(csv_parts(rows))


def _with_interval_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Follow each column of estimates with one for their low ends and one for their high ends."""
    parts = []
    for place, name in enumerate(table.columns):
        cells = table.iloc[:, place].tolist()
        columns = {name: [cell.value if isinstance(cell, Estimate) else cell for cell in cells]}
        if any(isinstance(cell, Estimate) for cell in cells):
            for end in ("low", "high"):
                columns[f"{name}, {end}"] = [getattr(cell, end, None) for cell in cells]
        parts.append(pd.DataFrame(columns, dtype=object))
    return pd.concat(parts, axis=1) if parts else table


def _inert(value: Any) -> Any:
    return inert(value) if isinstance(value, str) else value
