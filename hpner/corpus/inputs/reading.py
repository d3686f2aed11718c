"""Reading an input as documents, one at a time, so that it may be of any size."""

import io
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from hpner.corpus.files import stream_file
from hpner.corpus.formats import json_lines
from hpner.corpus.formats.docbin import is_docbin
from hpner.corpus.formats.parquet import is_parquet
from hpner.corpus.inputs import content, text_tables
from hpner.corpus.inputs.finding import Input, find_inputs
from hpner.corpus.reading.options import Note, ReadOptions
from hpner.corpus.reading.sidecar import stored_options
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError, naming
from hpner.text.documents import Document
from hpner.text.plain_files import STANDARD_INPUT, NotTextError, opened, read_parts, start_of_input
from hpner.text.sentences import Sentence

_BINARY_SUFFIXES = (".parquet", ".spacy")
CORPUS_SUFFIXES = (*json_lines.SUFFIXES, *text_tables.SUFFIXES, ".conll", ".conllu", ".ann")
_CORPUS_OPTIONS = {"format", "keys", "labels", "tag_column"}
_CHARACTERS_AT_ONCE = 65_536
_LINES_OF_A_HEAD = 100
_TAKEN_FOR_A_CORPUS = "files that look like a corpus, and are read as raw text only with --text"
_LINE_END = re.compile(r"\r\n?$")


@dataclass(frozen=True)
class InputReader:
    """How inputs are read. By default, a file's name and its first lines say what it holds.

    Some files could be either, as lines of one word each are a list or a column of tokens. They are
    raw text, unless the user has named the file, and then a note says so.
    """

    options: ReadOptions = field(default_factory=ReadOptions)
    is_raw_text: bool = False

    def documents(self, source: Input) -> Iterator[Document]:
        """Give a raw text under its file's name, and a record under its id or else as FILE:LINE."""
        if source.fault:
            raise InputError.at(source.name, None, source.fault)
        with naming(source.path):
            if self.is_raw_text:
                yield Document(source.name, read_parts(source.path, self.options.encoding))
            elif source.path == STANDARD_INPUT and start_of_input().startswith(b"PAR1\x15"):
                yield from self._piped_parquet(source)
            elif _is_binary_corpus(source.path):
                yield from _records(source, stream_file(source.path, self.options))
            else:
                options = self.options.over(stored_options(source.path))
                with opened(source.path, options.encoding, newline="") as text:
                    yield from self._in_text(source, options, text)

    def _piped_parquet(self, source: Input) -> Iterator[Document]:
        """Read Parquet from a copy, since it is read from its end."""
        with TemporaryDirectory() as folder:
            copy = Path(folder) / "standard input.parquet"
            with copy.open("wb") as file:
                shutil.copyfileobj(sys.stdin.buffer, file)
            options = replace(self.options, hear=self._hear_of_standard_input)
            try:
                yield from _records(source, stream_file(copy, options))
            except InputError as error:
                raise InputError(str(error).replace(str(copy), str(STANDARD_INPUT))) from None

    def _hear_of_standard_input(self, note: Note) -> None:
        self.options.hear(replace(note, path=STANDARD_INPUT))

    def _in_text(self, source: Input, options: ReadOptions, text: TextIO) -> Iterator[Document]:
        start = text.read(_CHARACTERS_AT_ONCE)
        is_whole = len(start) < _CHARACTERS_AT_ONCE
        start = start.removeprefix("\ufeff")
        head = list(islice(io.StringIO(start, newline=""), _LINES_OF_A_HEAD))
        file = SourceFile(source.path, options, "text")
        heading = None if options.format else text_tables.heading_of(file, head)
        usual_head = list(_as_usual(head))
        is_sure = not heading and self._is_surely_a_corpus(source, options, usual_head)
        if heading:
            lines = chain(io.StringIO(start + text.readline(), newline=""), text)
            yield from _records(source, text_tables.read_texts(file, heading, lines))
        elif is_sure or (_is_named(source) and content.may_be_a_corpus(usual_head)):
            if not (options.format or options.labels or content.is_a_corpus(head)):
                text_tables.check_for_texts(file, head)
            lines = chain(io.StringIO(start + text.readline(), newline=""), text)
            yield from _records(source, _advising(source, self.options, _as_usual(lines)))
            if not is_sure:  # only now, since an error would give the same advice
                options.hear(Note(source.path, None, _TAKEN_FOR_A_CORPUS, 1))
        elif is_whole:
            yield Document(source.name, [start])
        elif source.path.is_file():
            yield Document(source.name, read_parts(source.path, options.encoding))
        else:  # a pipe can be read only once
            rest = iter(partial(text.read, _CHARACTERS_AT_ONCE), "")
            yield Document(source.name, chain([start], rest))

    def _is_surely_a_corpus(self, source: Input, options: ReadOptions, head: Sequence[str]) -> bool:
        if not (_is_named(source) or any(line.strip() for line in head)):
            return False
        if source.path.suffix.lower() in CORPUS_SUFFIXES or options.format:
            return True
        if source.folder is None and _CORPUS_OPTIONS & options.given.keys():
            return True
        return content.is_a_corpus(head)


def documents_in(
    paths: Sequence[Path], options: ReadOptions, say: Callable[[str], object]
) -> Iterator[Document]:
    """Give the documents in files and folders, and stop at a bad file. `say` hears what is left."""
    reader = InputReader(options)
    for source in find_inputs(paths, say):
        yield from reader.documents(source)


def _is_named(source: Input) -> bool:
    return source.folder is None and source.path != STANDARD_INPUT


def _is_binary_corpus(path: Path) -> bool:
    has_suffix = path.suffix.lower() in _BINARY_SUFFIXES
    return has_suffix or path.is_dir() or is_parquet(path) or is_docbin(path)


def _as_usual(lines: Iterable[str]) -> Iterator[str]:
    """Give lines as the formats of corpora take them: with no CR, and no byte order mark."""
    for line in lines:
        yield (_LINE_END.sub("\n", line) if "\r" in line else line).removeprefix("\ufeff")


def _advising(source: Input, options: ReadOptions, lines: Iterator[str]) -> Iterator[Sentence]:
    try:
        yield from stream_file(source.path, options, lines)
    except NotTextError:
        raise
    except InputError as error:
        raise InputError(f"{error}. If this is raw text, add --text") from None


def _records(source: Input, sentences: Iterable[Sentence]) -> Iterator[Document]:
    """Make a document of each record, or of each sentence of a file that has no records."""
    last: Sentence | None = None
    place_in_line = 0
    for record in _by_record(sentences):
        first = record[0]
        place_in_line = place_in_line + 1 if last and last.line == first.line else 1
        place = f"{source.name}:{first.line}" + (f"#{place_in_line}" if place_in_line > 1 else "")
        continues = bool(last and first.document is not None and first.document == last.document)
        yield Document(place if first.id is None else first.id, record=record, continues=continues)
        last = first


def _by_record(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    record: list[Sentence] = []
    for sentence in sentences:
        if record and not _follows(record[-1], sentence):
            yield record
            record = []
        record.append(sentence)
    if record:
        yield record


def _follows(earlier: Sentence, later: Sentence) -> bool:
    """Say whether two sentences are of one record, which has a text and marks its sentences."""
    if not (earlier.source and later.source) or earlier.source.start is None:
        return False
    is_same_record = (earlier.line, earlier.document) == (later.line, later.document)
    return is_same_record and earlier.source.start < (later.source.start or 0)
