"""One file in, sentences out."""

import hashlib
import re
from pathlib import Path

from hpner.corpus.brat import brat_files, holds_brat, read_brat
from hpner.corpus.columns import read_columns
from hpner.corpus.jsonl import read_jsonl
from hpner.corpus.plain import read_text
from hpner.corpus.sentences import Sentence
from hpner.errors import InputError

_STARTS_AS_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


def read_file(
    path: Path, encoding: str | None = None, *, need_labels: bool = True
) -> list[Sentence]:
    """The sentences of a column file, a JSON Lines file or a brat folder."""
    if path.is_dir():
        return _read_folder(path, encoding)
    if path.suffix.lower() == ".ann":
        raise InputError.at(path, None, "brat files are read together; give their folder")
    text = read_text(path, encoding)
    is_json = path.suffix.lower() in (".jsonl", ".json") or _STARTS_AS_JSON.match(text)
    reader = read_jsonl if is_json else read_columns
    # Not splitlines(): it also breaks at characters that a token may hold, such as U+2028.
    sentences = reader(path, text.split("\n"), need_labels=need_labels)
    if not sentences:
        raise InputError.at(path, None, "the file is empty: it holds no sentences")
    return sentences


def content_digest(path: Path) -> str:
    """Of all that `read_file` would read."""
    digest = hashlib.sha256()
    for file in brat_files(path) if path.is_dir() else [path]:
        try:
            digest.update(hashlib.sha256(file.read_bytes()).digest())
        except OSError as error:
            raise InputError.from_os(error, file) from None
    return digest.hexdigest()


def _read_folder(folder: Path, encoding: str | None) -> list[Sentence]:
    if not holds_brat(folder):
        raise InputError.at(folder, None, "this folder holds no brat files; give one file of it")
    if sentences := read_brat(folder, encoding):
        return sentences
    raise InputError.at(folder, None, "the texts here are empty: they hold no sentences")
