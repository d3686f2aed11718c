"""MUC's markup, which OntoNotes' .name files have too: `<ENAMEX TYPE="ORG">Kestrel</ENAMEX>`."""

import html
import re
from collections.abc import Iterator, Sequence

from hpner.corpus.reading.records.entries import Record
from hpner.corpus.reading.records.reader import NumberedValue, read_records
from hpner.corpus.reading.source_file import SourceFile
from hpner.text.sentences import Sentence

_ELEMENT = "(?:ENAMEX|TIMEX|NUMEX)"
_MENTION = re.compile(rf'<{_ELEMENT} TYPE="[^"]+"[^<>]*>[^<>]+</{_ELEMENT}>')
_MARKUP = re.compile(r"(</?[A-Za-z][^<>]*>)")
_OPENING = re.compile(rf'<{_ELEMENT}\b[^<>]*?\bTYPE="([^"]+)"')
_CLOSING = re.compile(rf"</{_ELEMENT}>")


def recognises(head: Sequence[str]) -> bool:
    return any(_MENTION.search(line[:10_000]) and "\t" not in line.strip() for line in head)


def read(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    return read_records(file, _records(file, lines))


def _records(file: SourceFile, lines: Iterator[str]) -> Iterator[NumberedValue]:
    """Give a text for each line, or for the lines that a mention runs over."""
    pieces: list[str] = []
    spans: list[Record] = []
    opened: list[tuple[int, str, int]] = []
    length = first_line = 0
    meta: Record = {}
    for number, line in enumerate(lines, start=1):
        first_line = first_line or number
        for index, piece in enumerate(_MARKUP.split(line)):
            opening = _OPENING.match(piece)
            if index % 2 == 0:
                pieces.append(html.unescape(piece))
                length += len(pieces[-1])
            elif opening:
                opened.append((length, opening[1], number))
            elif _CLOSING.fullmatch(piece):
                if not opened:
                    raise file.fault(number, f"{piece} closes no mention")
                start, type_, _ = opened.pop()
                spans.append({"start": start, "end": length, "label": type_})
            elif piece.startswith(("<DOC>", "<DOC ")):
                meta = {"meta": {"document": file.new_document()}}
        if not opened:
            text = "".join(pieces)
            if text.strip():
                yield first_line, {"text": text, "spans": spans, **meta}
            pieces, spans, length, first_line = [], [], 0, 0
    if opened:
        raise file.fault(opened[0][2], "this mention is never closed")
