"""CSV with a whole sentence or text on each row, whose cells hold lists."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from hpner.corpus.formats.parquet import label_names_beside
from hpner.corpus.formats.records import read_any_records
from hpner.corpus.reading.batches import Batch, Row
from hpner.corpus.reading.headings import column_named, named
from hpner.corpus.reading.records.entries import Record
from hpner.corpus.reading.records.reader import NumberedValue
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.unicode_patterns import unspaced
from hpner.text.schemes import parse_tag
from hpner.text.sentences import Sentence

_ROWS_SAMPLED = 100
_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,'"]+""")
_WORD = re.compile(r"[^\s,]+")


def holds_whole_sentences(file: SourceFile, heading: Row, head: Batch) -> bool:
    sample = list(islice(head.rows(), _ROWS_SAMPLED))
    if "text" in file.keys:
        return column_named(file.keys["text"], heading.cells, len(heading.cells)) is not None
    column = _text_column(file, heading.cells)
    texts = [row.cells[column] for row in sample if column < len(row.cells)]
    if file.role == "text" and 4 * sum(map(is_prose, texts)) > len(texts):
        return True
    columns = _label_columns(file, heading.cells).values()
    return any(_is_a_list(row.cells[c]) for row in sample for c in columns if c < len(row.cells))


def is_prose(cell: str) -> bool:
    return len(cell.split()) > 2 or (len(cell) > 8 and bool(unspaced().search(cell)))


def _is_a_list(cell: str) -> bool:
    items = _WORD.findall(cell)
    is_tags = len(items) > 1 and all(parse_tag(item) or item.isdigit() for item in items)
    return is_tags or cell.startswith(("[", "{", "```"))


def read_sentence_csv(
    file: SourceFile, heading: Row, batches: Iterator[Batch]
) -> Iterator[Sentence]:
    rows = (row for batch in batches for row in batch.rows())
    values = _values(file, heading.cells, rows)
    return read_any_records(file, values, label_names_beside(file.path, file))


def _values(file: SourceFile, names: Sequence[str], rows: Iterator[Row]) -> Iterator[NumberedValue]:
    for row in (row for row in rows if row.cells):
        if len(row.cells) > len(names):
            cause = f"too many columns: {len(row.cells)} under {len(names)} headings"
            raise file.fault(row.line, cause)
        try:
            record = _record(file, names, [*(row.exact or row.cells), *[""] * len(names)])
        except (RecursionError, SyntaxError, TypeError, ValueError):
            raise file.fault(row.line, "a list in this row is cut off or damaged") from None
        yield row.line, record


def _label_columns(file: SourceFile, names: Sequence[str]) -> dict[str, int]:
    """Find the columns of labels, by the keys that they get in a record."""
    kinds = {"gold": named("gold", names), "predictions": named("predicted", names)}
    kinds["label"] = named("tag", names)
    found = {key: columns[0] for key, columns in kinds.items() if columns}
    asked = file.labels_key and column_named(file.labels_key, names, len(names))
    return found | {str(file.labels_key).lower(): asked} if isinstance(asked, int) else found


def _text_column(file: SourceFile, names: Sequence[str]) -> int:
    key = file.keys.get("text") or file.keys.get("tokens")
    asked = column_named(key, names, len(names)) if key else None
    lowered = [name.lower() for name in names]
    found = [asked] if asked is not None else named("token", names) or named("sentence", names)
    return found[0] if found else lowered.index("content") if "content" in lowered else 0


def _record(file: SourceFile, names: Sequence[str], cells: Sequence[str]) -> Record:
    columns = {} if file.role == "text" else _label_columns(file, names)
    others = (c for c in range(len(names)) if c not in columns.values())
    record: Record = {names[column].lower(): cells[column] for column in others}
    if "annotation_id" in record:  # each of Label Studio's controls has a column
        record |= {key: _listed(cell) for key, cell in record.items() if cell.startswith("[{")}
    labels = {key: _labels(key, cells[column]) for key, column in columns.items()}
    if file.role == "predictions":  # so that a second list of tags is seen, and asked about
        lists = {key: cell for key, cell in record.items() if _is_a_list(str(cell))}
        with suppress(SyntaxError, ValueError):
            record |= {key: _listed(cell) for key, cell in lists.items() if isinstance(cell, str)}
    scores = [cells[column] for column in named("score", names) if cells[column]]
    if scores:
        record["scores"] = _listed(scores[0])
    column = _text_column(file, names)
    text = record["text"] = cells[column]
    filled = [items for items in labels.values() if isinstance(items, list) and items]
    if names[column].lower() != "text" and text.startswith("[") and "text" not in file.keys:
        tokens = [str(token) for token in _listed(text)]
        record |= {"tokens": tokens, names[column].lower(): tokens, "text": None}
    elif any(not isinstance(items[0], dict | list) for items in filled):
        record["tokens"] = [token for token in text.split(" ") if token]
    return record | labels


def _labels(key: str, cell: str) -> Any:
    """Parse a cell of labels. A system's answer that is empty or cut off is left as it is."""
    cell = cell.strip()
    if cell.startswith("{"):
        with suppress(SyntaxError, ValueError):
            return ast.literal_eval(cell)  # as pandas saves a dictionary
    if cell.startswith(("{", "```")) or cell == "null" or (key == "predictions" and not cell):
        return cell
    if key == "predictions" and cell.startswith("[{") and not cell.endswith("]"):
        return cell
    return _listed(cell)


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
