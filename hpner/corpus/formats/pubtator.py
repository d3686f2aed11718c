"""PubTator: a document's title and abstract, and then a row for each of its mentions."""

import re
from collections.abc import Iterator, Sequence

from hpner.corpus.reading.records.entries import Record
from hpner.corpus.reading.records.reader import NumberedValue, read_records
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import shorten
from hpner.text.sentences import Sentence

_TEXT = re.compile(r"(?P<id>[^\s|]+)\|(?P<part>[ta])\|(?P<text>.*)")
_OFFSET = re.compile(r"\d{1,9}", re.ASCII)


def recognises(head: Sequence[str]) -> bool:
    first, second, *_ = *(_unquoted(line) for line in head if line.strip()), "", ""
    title = _TEXT.match(first)
    if not title or title["part"] != "t":
        return False
    return title["id"].isdecimal() or second.startswith((f"{title['id']}|a|", f"{title['id']}\t"))


def read(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    return read_records(file, _records(file, lines))


def _unquoted(line: str) -> str:
    """Take off what a spreadsheet adds to a line of one cell. Its spaces count in offsets."""
    line = line.rstrip("\t\n")
    is_quoted = line.startswith('"') and line.endswith('"') and "\t" not in line
    return line[1:-1].replace('""', '"') if is_quoted else line


def _records(file: SourceFile, lines: Iterator[str]) -> Iterator[NumberedValue]:
    record: Record = {}
    first_line = 0
    for number, line in enumerate(map(_unquoted, lines), start=1):
        if not line.strip():
            continue
        part = _TEXT.fullmatch(line)
        cells = line.split("\t")
        if part and part["part"] == "t":
            if record:
                yield first_line, record
            record = {"id": part["id"], "text": part["text"], "spans": []}
            first_line = number
        elif (part["id"] if part else cells[0]) != record.get("id"):
            cause = f"{shorten(line)} does not start with the id of the title above it"
            raise file.fault(number, f"{cause}, as each line of PubTator does")
        elif part:
            record["text"] += f"\n{part['text']}"  # offsets count one character between the two
        elif len(cells) < 4 or _OFFSET.fullmatch(cells[1].strip()):  # the others are relations
            _add_span(file, number, cells, record)
    if record:
        yield first_line, record


def _add_span(file: SourceFile, line: int, cells: list[str], record: Record) -> None:
    if len(cells) < 5 or not _OFFSET.fullmatch(cells[2].strip()):
        raise file.fault(line, "a mention needs an id, a start, an end, its text and its type")
    start, end, copy = int(cells[1]), int(cells[2]), cells[3]
    text = record["text"]
    if text[start:end] != copy:
        title, _, abstract = text.partition("\n")
        trimmed = f"{title.rstrip()}\n{abstract}"  # if the spaces came after the labels did
        if trimmed[start:end] == copy and all(s["end"] <= len(title) for s in record["spans"]):
            text = record["text"] = trimmed
    # Published corpora drop quotation marks from the copy, so only letters and digits count.
    if re.sub(r"\W", "", text[start:end]) != re.sub(r"\W", "", copy) and file.role != "text":
        cause = f"the offsets {start} to {end} point at {shorten(text[start:end])}"
        raise file.fault(line, f"{cause}, not at {shorten(copy)}")
    record["spans"].append({"start": start, "end": end, "label": cells[4]})
