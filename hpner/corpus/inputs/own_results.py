"""Knowing what hpner itself wrote, which is no part of a folder's text."""

import json
import os
from contextlib import suppress
from pathlib import Path

from hpner.system.locations import POINT_NAME
from hpner.text.row_files import CSV_HEADING, MARK_HEADING
from hpner.text.rows import COLUMNS
from hpner.text.spreadsheets import is_a_reviews_heading

_KEYS = {"id", "text", "tokens", "spans", "invented", "meta"}  # of a tagged sentence
_LONGEST_LINE = 200_000


def is_an_export(folder: Path) -> bool:
    return os.path.isfile(folder / POINT_NAME)  # noqa: PTH113, since it never raises


def is_own_result(path: Path) -> bool:
    """Say whether a file is a table of mentions, a sheet to mark, or tagged JSON Lines."""
    suffix = path.suffix.lower()
    with suppress(OSError, RecursionError, ValueError):  # reading it will say what is wrong
        if suffix == ".parquet":
            from pyarrow import parquet

            return tuple(parquet.read_schema(path).names) == COLUMNS
        if suffix in (".csv", ".tsv", ".jsonl"):
            with path.open("rb") as file:
                line = file.readline(_LONGEST_LINE)
            heading = line.decode("utf-8-sig", "replace").rstrip("\r\n") + "\n"
            # A spreadsheet may have saved the sheet as UTF-16.
            is_a_sheet = suffix != ".jsonl" and MARK_HEADING in heading.replace("\0", "")
            is_a_table = heading == CSV_HEADING or is_a_reviews_heading(heading)
            return is_a_table or is_a_sheet or _is_tagged(line)
    return False


def _is_tagged(line: bytes) -> bool:
    record = json.loads(line) if b'"meta"' in line else None
    if not (isinstance(record, dict) and {"tokens", "spans"} <= record.keys() <= _KEYS):
        return False
    meta = record.get("meta")
    places = meta.keys() if isinstance(meta, dict) else set()
    return places <= {"file", "document", "start"} and bool(places - {"document"})
