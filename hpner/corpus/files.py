"""Reading one file or brat folder, in the format that its name and its content show."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from hpner.corpus.formats import brat, columns, json_lines, parquet, sentence_csv
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.reading.rows import read_rows
from hpner.corpus.reading.sidecar import stored_options
from hpner.corpus.reading.source_file import Role, SourceFile
from hpner.system.errors import naming
from hpner.text.plain_files import read_lines
from hpner.text.sentences import Sentence


def read_file(
    path: Path, options: ReadOptions | None = None, role: Role = "gold"
) -> list[Sentence]:
    """Read any format of docs/formats.md. The options hear of all that was left out or changed."""
    file = _source_file(path, options, role)
    file.check_file_size()
    return list(_read(file))


def stream_file(path: Path, options: ReadOptions | None = None) -> Iterator[Sentence]:
    """Give a file's sentences one by one, unlabelled. One that is read by line has no limit."""
    return _read(_source_file(path, options, "text"))


def read_any_format(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    """Choose the reader, and give its sentences. Only the formats of text touch `lines`."""
    suffix = file.path.suffix.lower()
    if file.path.is_dir():
        return brat.read_brat(file)
    if suffix == ".ann":
        raise file.fault(None, "brat files are read together; give their folder")
    if suffix == ".parquet" or parquet.is_parquet(file.path):
        return parquet.read_parquet(file)

    first_lines = list(islice(lines, 20))
    lines = chain(first_lines, lines)
    if suffix in json_lines.SUFFIXES or json_lines.looks_like_json(first_lines):
        return json_lines.read_json(file, lines)

    heading, rows = read_rows(file, lines)
    first_rows = list(islice(rows, 100))
    rows = chain(first_rows, rows)
    if heading and sentence_csv.holds_whole_sentences(heading, first_rows):
        return sentence_csv.read_sentence_csv(file, heading, rows)
    return columns.read_columns(file, heading, rows)


def content_digest(path: Path) -> str:
    """Give a digest of all that `read_file` would read."""
    beside = stored_options(path).given, parquet.label_names_beside(path)
    digest = hashlib.sha256(repr(beside).encode())
    for part in brat.brat_files(path) if path.is_dir() else [path]:
        with naming(part), part.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


def _source_file(path: Path, options: ReadOptions | None, role: Role) -> SourceFile:
    stored = stored_options(path)
    if role == "predictions":  # a corpus's own column of tags is its gold
        stored = replace(stored, tag_column=None)
    return SourceFile(path, (options or ReadOptions()).over(stored), role)


def _read(file: SourceFile) -> Iterator[Sentence]:
    """Give the sentences, and then tell the user the notes on the whole file."""
    is_empty = True
    with naming(file.path):
        for sentence in read_any_format(file, read_lines(file.path, file.options.encoding)):
            is_empty = False
            yield sentence
    if is_empty:
        left_out = "".join(f"; {note.what}: {note.count:,}" for note in file.notes.values())
        raise file.fault(None, f"the file is empty: it holds no sentences{left_out}")
    spellings = Counter(type_.lower() for type_ in file.types)
    twins = sorted(type_ for type_ in file.types if spellings[type_.lower()] > 1)
    file.note(f"types that differ only in case ({', '.join(twins)}), kept apart", None, len(twins))
    for note in file.notes.values():
        file.options.hear(note)
