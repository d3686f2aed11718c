"""OntoNotes as CoNLL-2012 has it: mentions in brackets, in the eleventh column."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from hpner.corpus.reading.records.entries import Record
from hpner.corpus.reading.records.reader import NumberedValue, read_records
from hpner.corpus.reading.source_file import SourceFile
from hpner.text.sentences import Sentence

_BEGIN = "#begin document"
_WORD, _POS, _BRACKETS = 3, 4, 10
_OPENING = re.compile(r"\(([^()*]+)")
_MARKS = re.compile(r"(\([^()*]+)*\*?\)*")


def recognises(head: Sequence[str]) -> bool:
    comment, first, *_ = *(line for line in head if line.strip()), "", ""
    cells = first.split()
    has_brackets = len(cells) > _BRACKETS and bool(_MARKS.fullmatch(cells[_BRACKETS]))
    return comment.lstrip('"').startswith(_BEGIN) and has_brackets


def read(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    return read_records(file, _records(file, lines))


def _records(file: SourceFile, lines: Iterator[str]) -> Iterator[NumberedValue]:
    def is_word(numbered: tuple[int, str]) -> bool:
        return numbered[1].lstrip('" \t\n')[:1] not in ("", "#")

    document = -1
    for are_words, group in groupby(enumerate(lines, start=1), is_word):
        if are_words:
            rows = [(number, line.split()) for number, line in group]
            yield rows[0][0], _record(file, rows) | {"document_id": max(document, 0)}
        else:
            document += sum(_BEGIN in line for _, line in group)


def _record(file: SourceFile, rows: list[tuple[int, list[str]]]) -> Record:
    spans = []
    opened: list[tuple[int, str]] = []
    for index, (line, cells) in enumerate(rows):
        marks = cells[_BRACKETS] if len(cells) > _BRACKETS else None
        if marks == "*":
            continue
        if marks is None or not _MARKS.fullmatch(marks):
            raise file.fault(line, "column 11 must hold a mention's brackets, as in (ORG*, or *")
        opened += [(index, type_) for type_ in _OPENING.findall(marks)]
        for _ in range(marks.count(")")):
            if not opened:
                raise file.fault(line, "this bracket closes no mention")
            first, type_ = opened.pop()
            spans.append({"token_start": first, "token_end": index, "label": type_})
    if opened:
        raise file.fault(rows[opened[0][0]][0], "this mention's bracket is never closed")
    tokens, pos = ([cells[column] for _, cells in rows] for column in (_WORD, _POS))
    return {"tokens": tokens, "pos": pos, "spans": spans}
