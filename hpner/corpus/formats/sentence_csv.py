"""CSV with a whole sentence or text on each row, whose cells hold lists."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from hpner.corpus.formats.parquet import label_names_beside
from hpner.corpus.reading.headings import named
from hpner.corpus.reading.records.entries import Record
from hpner.corpus.reading.records.reader import NumberedValue, read_records
from hpner.corpus.reading.rows import Row
from hpner.corpus.reading.source_file import SourceFile
from hpner.text.schemes import parse_tag
from hpner.text.sentences import Sentence

_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,'"]+""")
_WORD = re.compile(r"[^\s,]+")


def holds_whole_sentences(heading: Row, sample: Sequence[Row]) -> bool:
    def is_a_list(cell: str) -> bool:
        items = _WORD.findall(cell)
        is_tags = len(items) > 1 and all(parse_tag(item) or item.isdigit() for item in items)
        return is_tags or cell.startswith("[")

    columns = _label_columns(heading.cells).values()
    return any(is_a_list(row.cells[c]) for row in sample for c in columns if c < len(row.cells))


def read_sentence_csv(file: SourceFile, heading: Row, rows: Iterator[Row]) -> Iterator[Sentence]:
    return read_records(file, _values(file, heading.cells, rows), label_names_beside(file.path))


def _values(file: SourceFile, names: list[str], rows: Iterator[Row]) -> Iterator[NumberedValue]:
    for row in (row for row in rows if row.cells):
        if len(row.cells) > len(names):
            cause = f"too many columns: {len(row.cells)} under {len(names)} headings"
            raise file.fault(row.line, cause)
        try:
            record = _record(names, [*(row.exact or row.cells), *[""] * len(names)])
        except (RecursionError, SyntaxError, TypeError, ValueError):
            raise file.fault(row.line, "a list in this row is cut off or damaged") from None
        yield row.line, record


def _label_columns(names: Sequence[str]) -> dict[str, int]:
    gold = named("gold", names) or named("tag", names)
    kinds = {"label": gold, "predictions": named("predicted", names)}
    return {key: columns[0] for key, columns in kinds.items() if columns}


def _record(names: Sequence[str], cells: Sequence[str]) -> Record:
    record: Record = {name.lower(): cell for name, cell in zip(names, cells, strict=False)}
    labels = {key: _listed(cells[column]) for key, column in _label_columns(names).items()}
    scores = [cells[column] for column in named("score", names) if cells[column]]
    if scores:
        record["scores"] = _listed(scores[0])
    column = (named("token", names) or named("sentence", names))[0]
    text = record["text"] = cells[column]
    if names[column].lower() != "text" and text.startswith("["):
        record |= {"tokens": [str(token) for token in _listed(text)], "text": None}
    elif any(items and not isinstance(items[0], dict | list) for items in labels.values()):
        record["tokens"] = [token for token in text.split(" ") if token]
    return record | labels


def _listed(cell: str) -> list[Any]:
    """Parse a list as JSON, Python or numpy prints it, or as words. numpy writes no commas."""
    cell = cell.strip()
    if not cell.startswith("["):
        return _WORD.findall(cell)
    if not cell.endswith("]"):
        raise ValueError(cell)
    with suppress(ValueError):
        return list(json.loads(cell))
    if cell[1:].lstrip().startswith(("[", "{", "(")):
        return [list(item) if isinstance(item, tuple) else item for item in ast.literal_eval(cell)]
    items = _ITEM.findall(cell[1:-1])
    return [ast.literal_eval(item) if item[0] in "'\"" else item for item in items]
