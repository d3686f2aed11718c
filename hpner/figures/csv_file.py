"""A table as a CSV file that a spreadsheet opens safely, with each interval as two numbers."""

import codecs
from collections.abc import Iterable

import pandas as pd

from hpner.figures.tables import Estimate
from hpner.text.row_files import csv_parts
from hpner.text.rows import Row
from hpner.text.spreadsheets import spreadsheet


def as_csv(table: pd.DataFrame) -> bytes:
    """Write a table for a spreadsheet. A missing value is an empty cell."""
    widened = _with_interval_columns(table)
    cells = widened.astype(object).where(widened.notna(), None)
    return spreadsheet(widened.columns.tolist(), cells.to_numpy().tolist())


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
