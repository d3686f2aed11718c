"""Reading text that needs no labels, from files and folders."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hpner.corpus.files import stream_file
from hpner.corpus.formats import json_lines
from hpner.corpus.reading.options import ReadOptions
from hpner.system.errors import InputError, naming
from hpner.text.sentences import Sentence
from hpner.text.splitting.raw import read_raw_text, resplit
from hpner.text.splitting.splitter import Splitter

_RECORD_SUFFIXES = (*json_lines.SUFFIXES, ".parquet", ".csv", ".tsv", ".conll", ".conllu", ".spacy")
_MOST_BYTES = 100 * 10**6


def text_files(paths: Sequence[Path]) -> list[Path]:
    """List the files, and all under the folders but the hidden. Refuse more than memory holds."""
    files = []
    for path in paths:
        found = _files_under(path) if path.is_dir() else [path]
        if not found:
            raise InputError.at(path, None, "this folder holds no files")
        files += found
    size = 0
    for file in files:
        with naming(file):
            size += file.stat().st_size
    if size > _MOST_BYTES:
        limit = f"the limit is {_MOST_BYTES // 10**6} MB, so give a part of it"
        raise InputError(f"the text takes {size / 10**6:,.0f} MB; {limit}")
    return files


def read_unlabelled(file: Path, splitter: Splitter, encoding: str | None) -> Iterator[Sentence]:
    """Read records or columns if the file's suffix says so, and otherwise one raw document."""
    if file.suffix.lower() in _RECORD_SUFFIXES:
        return resplit(stream_file(file, ReadOptions(encoding)), splitter)
    return read_raw_text(file, splitter, encoding)


def _files_under(folder: Path) -> list[Path]:
    def is_hidden(path: Path) -> bool:
        return any(part.startswith(".") for part in path.relative_to(folder).parts)

    return sorted(path for path in folder.rglob("*") if path.is_file() and not is_hidden(path))
