"""One file or brat folder in, sentences out."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from hpner.corpus.formats import list_cells, parquet
from hpner.corpus.formats.brat import brat_files, holds_brat, read_brat
from hpner.corpus.formats.columns import read_columns
from hpner.corpus.formats.json_values import json_values, looks_like_json
from hpner.corpus.formats.records import read_records
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.reading.rows import read_rows
from hpner.corpus.reading.sidecar import stored_options
from hpner.corpus.reading.source_file import Role, SourceFile
from hpner.system.errors import naming
from hpner.text.plain_files import read_lines
from hpner.text.sentences import Sentence

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


def read_file(
    path: Path, options: ReadOptions | None = None, role: Role = "gold"
) -> list[Sentence]:
    """In any format of docs/formats.md. The options hear of all that was left out or changed."""
    intake = _intake(path, options, role)
    intake.check_file_size()
    return list(_read(intake))


def stream_file(path: Path, options: ReadOptions | None = None) -> Iterator[Sentence]:
    """A file's text, sentence by sentence. One that is read line by line may be of any size."""
    return _read(_intake(path, options, "text"))


def _intake(path: Path, options: ReadOptions | None, role: Role) -> SourceFile:
    stored = stored_options(path)
    if role == "predictions":  # a corpus's own column of tags is its gold
        stored = replace(stored, tag_column=None)
    return SourceFile(path, (options or ReadOptions()).over(stored), role)


def _read(intake: SourceFile) -> Iterator[Sentence]:
    is_empty = True
    with naming(intake.path):
        for sentence in _read_folder(intake) if intake.path.is_dir() else _read_one(intake):
            is_empty = False
            yield sentence
    if is_empty:
        left_out = "".join(f"; {note.what}: {note.count:,}" for note in intake.notes.values())
        raise intake.fault(None, f"the file is empty: it holds no sentences{left_out}")
    alike = Counter(type_.lower() for type_ in intake.types)
    twins = sorted(type_ for type_ in intake.types if alike[type_.lower()] > 1)
    what = f"types that differ only in case ({', '.join(twins)}), kept apart"
    intake.note(what, None, len(twins))
    for note in intake.notes.values():
        intake.options.hear(note)


def read_text_lines(intake: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    start = list(islice(lines, 20))
    lines = chain(start, lines)
    opening = "".join(line[:10_000] for line in start)
    if intake.path.suffix.lower() in _JSON_SUFFIXES or looks_like_json(opening):
        values = json_values(intake, lines)
        return read_records(intake, values, parquet.label_names_beside(intake.path))
    heading, rows = read_rows(intake, lines)
    sample = list(islice(rows, 100))
    rows = chain(sample, rows)
    if heading and list_cells.holds_whole_sentences(heading, sample):
        values = list_cells.csv_values(intake, heading, rows)
        return read_records(intake, values, parquet.label_names_beside(intake.path))
    return read_columns(intake, heading, rows)


def content_digest(path: Path) -> str:
    """Of all that `read_file` would read."""
    told = stored_options(path).given, parquet.label_names_beside(path)
    digest = hashlib.sha256(repr(told).encode())
    for file in brat_files(path) if path.is_dir() else [path]:
        with naming(file), file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


def _read_one(intake: SourceFile) -> Iterator[Sentence]:
    path = intake.path
    if path.suffix.lower() == ".ann":
        raise intake.fault(None, "brat files are read together; give their folder")
    if path.suffix.lower() == ".parquet" or parquet.is_parquet(path):
        names, values = parquet.parquet_values(intake)
        return read_records(intake, values, names or parquet.label_names_beside(path))
    return read_text_lines(intake, read_lines(path, intake.options.encoding))


def _read_folder(intake: SourceFile) -> Iterator[Sentence]:
    if not holds_brat(intake.path):
        raise intake.fault(None, "this folder holds no brat files; give one file of it")
    intake.check_size(sum(file.stat().st_size for file in brat_files(intake.path)))
    return iter(read_brat(intake))
