"""Tables with a whole sentence or text on each row: Parquet, and CSV whose cells hold lists."""

import ast
import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from hpner.corpus.headings import named
from hpner.corpus.intake import Intake
from hpner.corpus.json_values import Value
from hpner.corpus.rows import Row
from hpner.corpus.schemes import parse_tag
from hpner.corpus.shapes import TAGS
from hpner.errors import InputError, shorten

PARQUET_START = b"PAR1"
_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,'"]+""")


def parquet_values(intake: Intake) -> tuple[list[str], Iterator[Value]]:
    """The names of its integer tags, and its rows, whose numbers stand for lines."""
    import pyarrow
    from pyarrow import parquet

    def damaged(error: Exception) -> InputError:
        return intake.fault(None, f"this Parquet file is damaged ({shorten(str(error), 100)})")

    faults = (pyarrow.ArrowException, OSError, ValueError, OverflowError)
    try:
        file = parquet.ParquetFile(intake.path)
        groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
        size, metadata = sum(g.total_byte_size for g in groups), file.schema_arrow.metadata or {}
        # Few bytes can stand for very many equal values.
        values = sum(max(g.column(c).num_values for c in range(g.num_columns)) for g in groups)
    except faults as error:
        raise damaged(error) from None
    intake.check_size(max(size, 4 * values))

    def rows() -> Iterator[Any]:
        try:
            for batch in file.iter_batches(1_000):
                yield from batch.to_pylist()
        except faults as error:
            raise damaged(error) from None

    return _label_names(metadata.get(b"huggingface", b"")), enumerate(rows(), start=1)


def ends_as_parquet(path: Path) -> bool:
    """PAR1 is also a gene, with which a column file may start."""
    with path.open("rb") as file:
        file.seek(-len(PARQUET_START), os.SEEK_END)
        return file.read() == PARQUET_START


def label_names_beside(path: Path) -> list[str]:
    """Hugging Face saves a dataset's features in a file of their own."""
    info = path.parent / "dataset_info.json"
    return _label_names(info.read_bytes()) if info.is_file() else []


def _label_names(content: bytes) -> list[str]:
    try:
        info = json.loads(content)
        features = info.get("info", info)["features"]
        tags = features[next(key for key in TAGS if key in features)]
        return [
            str(name) for name in (tags[0] if isinstance(tags, list) else tags["feature"])["names"]
        ]
    except (AttributeError, LookupError, RecursionError, StopIteration, TypeError, ValueError):
        return []  # an integer tag then asks for --labels


def holds_whole_sentences(heading: Row, sample: Sequence[Row]) -> bool:
    columns = [c for kind in ("tag", "gold", "predicted") for c in named(kind, heading.cells)]
    cells = [row.cells[c] for row in sample for c in columns if c < len(row.cells)]
    return any(cell.startswith("[") or len(_tags_in(cell)) > 1 for cell in cells)


def csv_values(intake: Intake, heading: Row, rows: Iterator[Row]) -> Iterator[Value]:
    names = [name.lower() for name in heading.cells]
    text = (named("token", names) or named("sentence", names))[0]
    labels = [*(named("gold", names) or named("tag", names))[:1], *named("predicted", names)[:1]]
    for row in (row for row in rows if row.cells):
        if len(row.cells) > len(names):
            raise intake.fault(
                row.line, f"too many columns: {len(row.cells)} under {len(names)} headings"
            )
        cells = [*(row.exact or row.cells), *[""] * len(names)]
        record: dict[str, Any] = dict(zip(names, cells, strict=False))
        try:
            for column in labels:
                key = "predictions" if column in named("predicted", names) else "label"
                del record[names[column]]
                record[key] = (
                    _listed(cells[column])
                    if cells[column].startswith("[")
                    else _tags_in(cells[column], True)
                )
            for column in named("score", names)[:1]:
                is_listed = cells[column].startswith("[")
                record["scores"] = (
                    _listed(cells[column]) if is_listed else cells[column].split() or None
                )
            items = record.get("predictions") or record.get("label")
            if names[text] != "text" and cells[text].startswith("["):
                record["tokens"] = [str(token) for token in _listed(cells[text])]
            elif items and not isinstance(items[0], dict | list):
                record["tokens"] = record[names[text]] = [t for t in cells[text].split(" ") if t]
        except (KeyError, RecursionError, SyntaxError, TypeError, ValueError):
            raise intake.fault(row.line, "a list in this row is cut off or damaged") from None
        yield row.line, record


def _tags_in(cell: str, is_sure: bool = False) -> list[str]:
    items = re.findall(r"[^\s,]+", cell)
    return items if is_sure or all(parse_tag(item) or item.isdigit() for item in items) else []


def _listed(cell: str) -> list[Any]:
    """As JSON, Python or numpy prints it. numpy writes no commas."""
    if not cell.rstrip().endswith("]"):
        raise ValueError(cell)
    inside = cell.strip()[1:-1]
    if inside.lstrip().startswith(("[", "{", "(")) or (
        inside.lstrip().startswith('"') and "'" not in inside
    ):
        try:
            return list(json.loads(cell))
        except ValueError:
            if not inside.lstrip().startswith('"'):
                return [list(i) if isinstance(i, tuple) else i for i in ast.literal_eval(cell)]
    return [ast.literal_eval(item) if item[0] in "'\"" else item for item in _ITEM.findall(inside)]
