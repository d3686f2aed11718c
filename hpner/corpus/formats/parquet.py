"""Hugging Face datasets: Parquet files, and the names that their metadata gives integer tags."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hpner.corpus.formats.json_values import Value
from hpner.corpus.reading.label_keys import EITHER_KEYS, TAG_KEYS
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError, shorten

_PARQUET_MARK = b"PAR1"


def parquet_values(intake: SourceFile) -> tuple[list[str], Iterator[Value]]:
    """The names of its integer tags, and its rows, whose numbers stand for lines."""
    import pyarrow
    from pyarrow import parquet

    def damaged(error: Exception) -> InputError:
        return intake.fault(None, f"this Parquet file is damaged ({shorten(str(error), 100)})")

    faults = (pyarrow.ArrowException, OSError, ValueError, OverflowError)
    try:
        file = parquet.ParquetFile(intake.path)
        groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
        size = sum(g.total_byte_size for g in groups)
        metadata = file.schema_arrow.metadata or {}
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


def is_parquet(path: Path) -> bool:
    """PAR1 is also a gene, with which a column file may start."""
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file:
        if file.read(len(_PARQUET_MARK)) != _PARQUET_MARK:
            return False
        file.seek(-len(_PARQUET_MARK), os.SEEK_END)
        return file.read() == _PARQUET_MARK


def label_names_beside(path: Path) -> list[str]:
    """Hugging Face saves a dataset's features in a file of their own."""
    info = path.parent / "dataset_info.json"
    return _label_names(info.read_bytes()) if info.is_file() else []


def _label_names(content: bytes) -> list[str]:
    try:
        info = json.loads(content)
        features = info.get("info", info)["features"]
        tags = features[next(key for key in (*TAG_KEYS, *EITHER_KEYS) if key in features)]
        tag = tags[0] if isinstance(tags, list) else tags["feature"]
        return [str(name) for name in tag["names"]]
    except (AttributeError, LookupError, RecursionError, StopIteration, TypeError, ValueError):
        return []  # an integer tag then asks for --labels
