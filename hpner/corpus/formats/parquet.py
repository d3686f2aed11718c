"""Hugging Face datasets: Parquet files and their shards, and the names of their integer tags."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from hpner.corpus.formats.records import read_any_records
from hpner.corpus.reading.headings import named
from hpner.corpus.reading.records.label_keys import EITHER_KEYS, TAG_KEYS
from hpner.corpus.reading.shards import is_one_of_several, shards_of
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError, shorten
from hpner.text.sentences import Sentence

_PARQUET_MARK = b"PAR1"


def read_parquet(file: SourceFile) -> Iterator[Sentence]:
    """Read a record from each row. In messages, a row's number among all stands for its line."""
    from pyarrow import parquet

    paths = shards_of(file.path) or [file.path]
    if is_one_of_several(file.path):
        file.note("shards that are read alone, without the others of their split", None)
    size = 0
    names_by_shard = []
    for path in paths:
        with _refusing_damage(path), parquet.ParquetFile(path) as table:
            size += _size(table.metadata)
            metadata = table.schema_arrow.metadata or {}
        names_by_shard.append(_label_names(metadata.get(b"huggingface", b""), file))
        if names_by_shard[-1] != names_by_shard[0]:
            cause = f"its integer tags have other names than those of {paths[0].name}"
            raise InputError.at(path, None, f"{cause}; convert each shard on its own")
    if file.role != "text":  # which is tagged a batch at a time
        file.check_size(size)
    names = names_by_shard[0]
    if names and file.role == "predictions":  # the user's names are for the gold
        file.options = replace(file.options, labels=None)

    def rows() -> Iterator[Any]:
        for path in paths:
            with _refusing_damage(path), parquet.ParquetFile(path) as table:
                for batch in table.iter_batches(1_000):
                    yield from batch.to_pylist()

    names = names or label_names_beside(file.path, file)
    return read_any_records(file, enumerate(rows(), start=1), names)


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    import pyarrow

    try:
        yield
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = f"this Parquet file is damaged ({shorten(str(error), 100)})"
        raise InputError.at(path, None, cause) from None


def _size(metadata: Any) -> int:
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    size: int = sum(group.total_byte_size for group in groups)
    values: int = sum(max(g.column(c).num_values for c in range(g.num_columns)) for g in groups)
    return max(size, 4 * values)  # few bytes can stand for very many equal values


def is_parquet(path: Path) -> bool:
    """Look for Parquet's mark at both ends. PAR1 is also a gene, with which a corpus may start."""
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file:
        if file.read(len(_PARQUET_MARK)) != _PARQUET_MARK:
            return False
        file.seek(-len(_PARQUET_MARK), os.SEEK_END)
        return file.read() == _PARQUET_MARK


def label_names_beside(path: Path, file: SourceFile | None = None) -> list[str]:
    """Read the names of integer tags from the file in which Hugging Face saves the features."""
    info = path.parent / "dataset_info.json"
    return _label_names(info.read_bytes(), file) if info.is_file() else []


def _label_names(content: bytes, file: SourceFile | None) -> list[str]:
    """Give the names of the column that the file is read for, or else those of its gold."""
    try:
        info = json.loads(content)
        features = {key.lower(): each for key, each in info.get("info", info)["features"].items()}
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return []  # an integer tag then asks for --labels
    keys = list(features)
    is_predicted = file is not None and file.role == "predictions"
    asked = [file.labels_key.lower()] if file and file.labels_key else []
    predicted = [keys[place] for place in named("predicted", keys)] if is_predicted else []
    gold = [keys[place] for place in named("gold", keys)] if not is_predicted else []
    first = [*asked, *predicted] if file and "predictions" in file.keys else [*predicted, *asked]
    for key in (*first, *gold, *TAG_KEYS, *EITHER_KEYS):
        try:
            tags = features[key]
            tag = tags[0] if isinstance(tags, list) else tags["feature"]
            return [str(name) for name in tag["names"]]
        except (LookupError, TypeError):
            continue
    return []
