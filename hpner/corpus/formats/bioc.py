"""BioC, as XML or as JSON: documents of passages, whose offsets count from the document's start."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from hpner.corpus.reading.records.entries import Record, Shape, integer, objects_in
from hpner.corpus.reading.records.reader import NumberedValue, read_records
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.spans import joined_fragments
from hpner.system.errors import InputError, shorten
from hpner.text.sentences import Sentence

_OPENS_A_COLLECTION = re.compile(r"\s*(<[?!][^>]*>\s*)*<collection[\s>]")
_CHARACTERS_FED = 65_536


def recognises(head: Sequence[str]) -> bool:
    return bool(_OPENS_A_COLLECTION.match("".join(line[:1_000] for line in head)))


def read(file: SourceFile, lines: Iterator[str]) -> Iterator[Sentence]:
    return read_records(file, _documents(file, lines), shapes={"bioc": SHAPE})


def _documents(file: SourceFile, lines: Iterator[str]) -> Iterator[NumberedValue]:
    """Give each document in the form of BioC's JSON. The parser opens no file or address."""
    parser: Any = XMLPullParser(("start", "end"))
    first_line = skipped = 0
    try:
        for number, line in enumerate(lines, start=1):
            if number == skipped + 1 and not line.strip():  # XML must start at once
                skipped += 1
                continue
            for start in range(0, len(line), _CHARACTERS_FED):
                parser.feed(line[start : start + _CHARACTERS_FED])
                for event, element in parser.read_events():
                    if element.tag == "document" and event == "start":
                        first_line = number
                    elif element.tag == "document":
                        yield first_line, _as_json(element)
                        element.clear()
        parser.close()
    except ParseError as error:
        cause = f"invalid XML ({str(error).partition(':')[0]})"
        raise file.fault(error.position[0] + skipped, cause) from None


def _as_json(element: Element, depth: int = 3) -> Record:
    infons = {infon.get("key"): infon.text for infon in element.findall("infon")}
    record: Record = {"infons": infons, "text": element.findtext("text")}
    record["offset"] = element.findtext("offset", "0").strip()
    record["locations"] = [location.attrib for location in element.findall("location")]
    for part in ("passage", "sentence", "annotation") if depth else ():
        record[f"{part}s"] = [_as_json(child, depth - 1) for child in element.findall(part)]
    return record


def _is_document(record: Record) -> bool:
    passages = record.get("passages")
    first = passages[0] if isinstance(passages, list) and passages else None
    return isinstance(first, dict) and "offset" in first and "infons" in first


def _records(file: SourceFile, document: Record, line: int) -> Iterator[Record]:
    """Give a record for each passage, or for each sentence of a passage that is made of those."""
    passages = objects_in(document, "passages")
    sentences = [each for passage in passages for each in objects_in(passage, "sentences")]
    parts = [part for part in passages if not objects_in(part, "sentences")] + sentences
    parts = [part for part in parts if isinstance(part.get("text"), str)]
    parts.sort(key=_offset)
    offsets = [_offset(part) for part in parts]
    spans: list[list[Record]] = [[] for _ in parts]
    places = {id(part): place for place, part in enumerate(parts)}
    for holder in (document, *passages, *sentences) if file.role != "text" else ():
        for annotation in objects_in(holder, "annotations"):
            locations = sorted(objects_in(annotation, "locations"), key=_offset)
            if not (locations and parts):
                file.note("annotations with no place in the text, left out", line)
                continue
            place = places.get(id(holder), bisect_right(offsets, _offset(locations[0])) - 1)
            spans[place] += _spans(file, parts[place], annotation, locations, line)
    meta = {"document": file.new_document()}
    for part, its_spans in zip(parts, spans, strict=True):
        yield {"text": part["text"], "spans": its_spans, "meta": meta}


def _offset(part: Record) -> int:
    return integer(part.get("offset"), "offset")


def _spans(
    file: SourceFile, part: Record, annotation: Record, locations: list[Record], line: int
) -> list[Record]:
    text, copy = part["text"], annotation.get("text")
    starts = [_offset(location) - _offset(part) for location in locations]
    lengths = [integer(location.get("length"), "length") for location in locations]
    written = [(start, start + length) for start, length in zip(starts, lengths, strict=True)]
    fragments = written
    if copy and not _fits(text, fragments, str(copy)):  # the standard counts bytes, and few files
        fragments = [(_from_bytes(text, start), _from_bytes(text, end)) for start, end in written]
        if not _fits(text, fragments, str(copy)):
            found = " ".join(text[max(start, 0) : max(end, 0)] for start, end in written)
            cause = f"the offset {_offset(locations[0])} points at {shorten(found)}"
            raise InputError(f"{cause}, not at {shorten(str(copy))}")
    key, infons = file.keys.get("type", "type"), annotation.get("infons")
    if not isinstance(infons, dict) or not infons.get(key):
        advice = "name the infon that holds its type with --keys type=KEY"
        raise InputError(f"an annotation has no infon {shorten(key)}; {advice}")
    runs = joined_fragments(file, text, fragments, line)
    return [{"start": start, "end": end, "label": infons[key]} for start, end in runs]


def _fits(text: str, fragments: Sequence[tuple[int, int]], copy: str) -> bool:
    found = "".join(text[start:end] for start, end in fragments)
    whole = text[fragments[0][0] : fragments[-1][1]]
    squeezed = ["".join(each.split()) for each in (copy, found, whole)]
    return fragments[0][0] >= 0 and squeezed[0] in squeezed[1:]


def _from_bytes(text: str, offset: int) -> int:
    return (
        offset
        if offset < 0
        else len(text.encode(errors="replace")[:offset].decode(errors="ignore"))
    )


SHAPE = Shape(_is_document, _records)
