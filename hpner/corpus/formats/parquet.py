"""Hugging Face datasets: Parquet files, and the names that their metadata gives integer tags."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hpner.corpus.reading.records.label_keys import EITHER_KEYS, TAG_KEYS
from hpner.corpus.reading.records.reader import read_records
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import shorten
from hpner.text.sentences import Sentence

_PARQUET_MARK = b"PAR1"


def read_parquet(file: SourceFile) -> Iterator[Sentence]:
    """Read a record from each row. In messages, a row's number stands for its line."""
    import pyarrow
    from pyarrow import parquet

    @contextmanager
    def refusing_damage() -> Iterator[None]:
        try:
            yield
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            cause = f"this Parquet file is damaged ({shorten(str(error), 100)})"
            raise file.fault(None, cause) from None

    with refusing_damage():
        table = parquet.ParquetFile(file.path)
        groups = [table.metadata.row_group(index) for index in range(table.num_row_groups)]
        size = sum(group.total_byte_size for group in groups)
        metadata = table.schema_arrow.metadata or {}
        values = sum(max(g.column(c).num_values for c in range(g.num_columns)) for g in groups)
    file.check_size(max(size, 4 * values))  # few bytes can stand for very many equal values

    def rows() -> Iterator[Any]:
        with refusing_damage():
            for batch in table.iter_batches(1_000):
                yield from batch.to_pylist()

    names = _label_names(metadata.get(b"huggingface", b"")) or label_names_beside(file.path)
    return read_records(file, enumerate(rows(), start=1), names)


def is_parquet(path: Path) -> bool:
    """Look for Parquet's mark at both ends. PAR1 is also a gene, with which a corpus may start."""
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file:
        if file.read(len(_PARQUET_MARK)) != _PARQUET_MARK:
            return False
        file.seek(-len(_PARQUET_MARK), os.SEEK_END)
        return file.read() == _PARQUET_MARK


def label_names_beside(path: Path) -> list[str]:
    """Read the names of integer tags from the file in which Hugging Face saves the features."""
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
