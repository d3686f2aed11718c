"""WebAnno TSV 3, as WebAnno and INCEpTION export it: a column for each feature of each layer."""

import re
import sys
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from hpner.corpus.reading.batches import Row
from hpner.corpus.reading.gold_tokens import Split
from hpner.corpus.reading.labelled_text import sentences_with
from hpner.corpus.reading.rows import first_cells, tab_rows
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.spans import settle_overlaps
from hpner.system.errors import in_words, shorten
from hpner.text.schemes import TYPELESS
from hpner.text.sentences import Sentence, Span

_FORMAT = "#FORMAT=WebAnno TSV 3"
_GRAMMAR_LAYERS = ("POS", "Lemma", "MorphologicalFeatures", "Chunk", "Stem", "SurfaceForm")
_PLACE = re.compile(
    r"(?P<sentence>\d+)-\d+(?P<part>\.\d+)? (?P<start>\d{1,9})-(?P<end>\d{1,9})", re.ASCII
)
_STACKED = re.compile(r"(?:\\.|[^|\\])+")
_NUMBERED = re.compile(r"(.*[^\\])\[(\d+)\]")
_ESCAPE = re.compile(r"\\([\\\[\]|_;*]|->)")
_FIRST_FEATURE = 3


@dataclass
class _Document:
    """A document as far as it is read. Its text is made of its tokens, which offsets space."""

    features: list[str] = field(default_factory=list)  # as LAYER.FEATURE, in the columns' order
    column: int | None = None  # of the types
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    written_start: int = 0  # of the last token, in the file's UTF-16 units
    written_end: int = 0
    tokens: Split = field(default_factory=lambda: Split(array("q"), array("q"), []))
    sentence_id: str = ""
    lines: dict[int, int] = field(default_factory=dict)  # of each sentence, by its start
    spans: dict[object, Span] = field(default_factory=dict)


def recognises(head: Sequence[str]) -> bool:
    return next(first_cells(head), [""])[0].startswith(_FORMAT)


def read(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    """Read one export, or several that are joined end to end, each as a document."""
    file.check_file_size()
    document = _Document()
    number = 0
    for row in tab_rows(lines):
        first = row.cells[0] if row.cells else ""
        if first.startswith(_FORMAT):
            if document.pieces:
                yield from _sentences(file, document, number)
                number += 1
            document = _Document()
        elif first.startswith("#T_SP="):  # span layers come before those of chains and relations
            layer, *features = first.partition("=")[2].split("|")
            document.features += [f"{layer.split('.')[-1]}.{name}" for name in features or [""]]
        elif row.cells and not first.startswith("#"):
            _add_row(file, document, row)
    if document.pieces:
        yield from _sentences(file, document, number or None)


def _add_row(file: SourceFile, document: _Document, row: Row) -> None:
    place = _PLACE.fullmatch(" ".join(row.cells[:2]))
    if not place or len(row.cells) < _FIRST_FEATURE:
        cause = f"{shorten(' '.join(row.cells))} is not a row of WebAnno TSV, as '1-1 0-4 Oslo' is"
        raise file.fault(row.line, f"{cause}; a spreadsheet may have made dates of its numbers")
    token, written = _unescaped(row.cells[2]), int(place["start"])
    if place["part"] and document.pieces:  # a mention starts or ends inside the token above
        whole = document.pieces[-1]
        before = whole.encode("utf-16-le")[: 2 * (written - document.written_start)]
        start = document.length - len(whole) + len(before.decode("utf-16-le", "ignore"))
    elif not token.strip():
        file.note("rows whose token is a space or empty, left out", row.line)
        return
    else:
        gap = " " * (written != document.written_end and document.length > 0)
        start = document.length + len(gap)
        document.pieces += [gap, sys.intern(token)]
        document.length = start + len(token)
        document.written_start, document.written_end = written, int(place["end"])
        starts, ends, firsts = document.tokens
        if place["sentence"] != document.sentence_id:
            document.sentence_id = place["sentence"]
            firsts.append(len(starts))
            document.lines[start] = row.line
        starts.append(start)
        ends.append(document.length)
        file.check_length(row.line, len(starts) - firsts[-1])
    if token and file.role != "text":
        _add_labels(file, document, row, start, min(start + len(token), document.length))


def _add_labels(file: SourceFile, document: _Document, row: Row, start: int, end: int) -> None:
    """Read a cell such as `ORG[1]|LOC`. Rows with the same number in brackets are one mention."""
    if document.column is None:
        document.column = _type_column(file, document.features, row.line)
    if document.column >= len(row.cells):
        raise file.fault(row.line, "this row has fewer columns than the file's layers need")
    cell = row.cells[document.column]
    if cell == "_":
        return
    for place, label in enumerate(_STACKED.findall(cell)):
        numbered = _NUMBERED.fullmatch(label)
        name, key = numbered.groups() if numbered else (label, (row.line, place))
        if key in document.spans:
            known = document.spans[key]
            document.spans[key] = known._replace(end=max(known.end, end))
        elif start < end:
            if name == "*":
                file.note(f"mentions with no type, read as {TYPELESS}", row.line)
            type_ = TYPELESS if name == "*" else _unescaped(name)
            document.spans[key] = Span(start, end, sys.intern(type_), row.line)


def _type_column(file: SourceFile, features: list[str], line: int) -> int:
    asked = file.keys.get("type")
    if asked:
        found = [name for name in features if asked in (name, *name.split(".", 1))]
    elif "NamedEntity.value" in features:
        found = ["NamedEntity.value"]
    else:
        found = [name for name in features if name.partition(".")[0] not in _GRAMMAR_LAYERS]
    if len(found) == 1:
        return _FIRST_FEATURE + features.index(found[0])
    if not features:
        raise file.fault(line, "this export has no layer of spans, so it may be unlabelled")
    advice = f"name it, as in --keys type={(found or features)[-1]}"
    raise file.fault(line, f"any of {in_words(features)} could hold the types; {advice}")


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


def _sentences(file: SourceFile, document: _Document, number: int | None) -> Iterator[Sentence]:
    spans = settle_overlaps(file, list(document.spans.values()))
    text = "".join(document.pieces)
    characters = 0
    for sentence in sentences_with(text, spans, number, document.tokens):
        characters += text[characters] == " "
        yield replace(sentence, line=document.lines.get(characters))
        characters += len(sentence.text_and_offsets().text)
