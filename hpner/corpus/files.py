"""Reading one file or brat folder, in the format that its name and its content show."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Protocol

from hpner.corpus.formats import (
    bioc,
    brat,
    columns,
    conllu,
    docbin,
    germeval,
    hipe,
    json_lines,
    klue,
    markdown,
    muc,
    nbest,
    ontonotes,
    parquet,
    pubtator,
    sentence_csv,
    webanno,
)
from hpner.corpus.formats.records import SHAPES
from hpner.corpus.reading import wrapping
from hpner.corpus.reading.batches import sampled
from hpner.corpus.reading.collector import collector_paused
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.reading.rows import read_rows
from hpner.corpus.reading.shards import shards_of
from hpner.corpus.reading.sidecar import is_stored_in_version_1, stored_options
from hpner.corpus.reading.source_file import Role, SourceFile
from hpner.system.errors import InputError, naming, shorten
from hpner.text.plain_files import read_lines
from hpner.text.sentences import Sentence


class TextFormat(Protocol):
    """A module that knows its format by a file's first lines, and reads it."""

    def recognises(self, head: Sequence[str]) -> bool: ...

    def read(self, file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]: ...


# A text that none of these recognises is read as a table.
TEXT_FORMATS: dict[str, TextFormat] = {
    "json": json_lines,
    "conllu": conllu,
    "germeval": germeval,
    "klue": klue,
    "hipe": hipe,
    "ontonotes": ontonotes,
    "nbest": nbest,
    "webanno": webanno,
    "pubtator": pubtator,
    "bioc": bioc,
    "muc": muc,
    "markdown": markdown,
}
_LINES_OF_A_SIGNATURE = 100
_OPENS_XML = re.compile(r"\s*(<\?xml |<[A-Za-z]\w*( [^<>]*)?>\s*(<|$))")


def format_names() -> list[str]:
    return sorted({*TEXT_FORMATS, *SHAPES, "brat", "columns", "docbin", "parquet"})


def read_file(
    path: Path,
    options: ReadOptions | None = None,
    role: Role = "gold",
    gold: Sequence[Sentence] = (),
) -> list[Sentence]:
    """Read any format of docs/formats.md. The options hear of all that was left out or changed.

    Predictions that lack their texts or their sentences' ends take them from their `gold`.
    """
    file = _source_file(path, options, role)
    file.gold = gold
    file.check_file_size()
    with collector_paused():
        return list(_read(file))


def stream_file(
    path: Path, options: ReadOptions | None = None, lines: Iterator[str] | None = None
) -> Iterator[Sentence]:
    """Give a file's sentences one by one, unlabelled. One that is read by line has no limit.

    A caller that has opened the file gives its `lines`, since a pipe can be read only once.
    """
    return _read(_source_file(path, options, "text"), lines)


def read_any_format(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    """Choose the reader, and give its sentences. Only the formats of text touch `lines`."""
    name, path = file.format, file.path
    suffix = path.suffix.lower()
    if name is not None and name not in format_names():
        known = ", ".join(format_names())
        raise InputError(f"--format takes one of {known}, and not {shorten(name)}")
    if name == "brat" or (path.is_dir() and (brat.holds_brat(path) or not shards_of(path))):
        return brat.read_brat(file)
    if suffix == ".ann":
        raise file.fault(None, "brat files are read together; give their folder")
    if name == "parquet" or suffix == ".parquet" or path.is_dir() or parquet.is_parquet(path):
        return parquet.read_parquet(file)
    if name == "docbin" or suffix == ".spacy" or docbin.is_docbin(path):
        return docbin.read_docbin(file)
    return _read_text(file, lines)


def _read_text(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    head = list(islice(lines, _LINES_OF_A_SIGNATURE))
    inside = wrapping.unfenced(file, head, lines)
    if inside:
        lines = inside
        head = list(islice(lines, _LINES_OF_A_SIGNATURE))
    shown = _format_shown(head)
    title = 0 if shown else wrapping.title_length(head)
    shown = shown or _format_shown(head[title:])
    name = _format_chosen(file, shown)
    if name is None:
        _refuse_markup(file, head)
    elif title and shown and name == shown:
        head = wrapping.without_title(file, head, title)
    lines = chain(head, lines)
    if name in TEXT_FORMATS:
        return TEXT_FORMATS[name].read(file, lines)

    heading, batches = read_rows(file, lines)
    first_rows, batches = sampled(batches)
    if heading and sentence_csv.holds_whole_sentences(file, heading, first_rows):
        return sentence_csv.read_sentence_csv(file, heading, batches)
    return columns.read_columns(file, heading, batches)


def _format_shown(head: Sequence[str]) -> str | None:
    return next((name for name, each in TEXT_FORMATS.items() if each.recognises(head)), None)


def _format_chosen(file: SourceFile, shown: str | None) -> str | None:
    """Choose between the format that the user names and the one that the file shows."""
    asked, suffix = file.format, file.path.suffix.lower()
    is_json = shown == "json" or suffix in json_lines.SUFFIXES
    usual = "json" if is_json else shown
    if asked is None and usual == "hipe" and is_stored_in_version_1(file.path):
        return "columns"  # its stored predictions count the sentences that it then had
    if asked is None or (asked == "bioc" and is_json):
        return usual
    wants_json = asked == "json" or (asked in SHAPES and asked not in TEXT_FORMATS)
    is_shared = file.is_one_of_two and "," not in (file.options.format or "")
    if (is_shared and wants_json != is_json) or (asked in SHAPES and suffix in (".csv", ".tsv")):
        return usual
    return "json" if wants_json else asked


def _refuse_markup(file: SourceFile, head: Sequence[str]) -> None:
    """Name the cause where a text is no table, and has marks that no signature vouches for."""
    filled = [(number, line[:10_000]) for number, line in enumerate(head, 1) if line.strip()]
    if file.role == "text" or any(wrapping.ends_in_a_tag(line) for _, line in filled):
        return
    for number, line in filled:
        if markdown.MENTION.search(line) and file.path.suffix.lower() not in (".csv", ".tsv"):
            cause = "its mentions are marked in the text, as in [Oslo](LOC)"
            raise file.fault(number, f"{cause}; if each line is a text, give --format markdown")
    if filled and _OPENS_XML.match(filled[0][1]):
        cause = "this is XML, of which only BioC and MUC's ENAMEX are read"
        raise file.fault(filled[0][0], f"{cause}; convert it to JSON Lines")


def parts_of(path: Path) -> list[Path]:
    """List the files that are read for a path: itself, a brat folder's, or Parquet's shards."""
    if path.is_dir() and brat.holds_brat(path):
        return brat.brat_files(path)
    return shards_of(path) or ([] if path.is_dir() else [path])


def content_digest(path: Path) -> str:
    """Give a digest of all that `read_file` would read."""
    beside = stored_options(path).given, parquet.label_names_beside(path)
    digest = hashlib.sha256(repr(beside).encode())
    for part in parts_of(path):
        with naming(part), part.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


def _source_file(path: Path, options: ReadOptions | None, role: Role) -> SourceFile:
    stored = stored_options(path)
    if role == "predictions":  # a corpus's own column of tags is its gold
        stored = replace(stored, tag_column=None, format=None)
    return SourceFile(path, (options or ReadOptions()).over(stored), role)


def _read(file: SourceFile, lines: Iterator[str] | None = None) -> Iterator[Sentence]:
    """Give the sentences, and then tell the user the notes on the whole file."""
    is_empty = True
    lines = lines or read_lines(file.path, file.options.encoding)
    with naming(file.path):
        for sentence in read_any_format(file, lines):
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
