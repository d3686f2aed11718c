"""spaCy's DocBin, the .spacy file, which spaCy reads. It holds no pickle, so no code is run."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from hpner.corpus.formats import spacy_json
from hpner.corpus.reading.records.entries import Record
from hpner.corpus.reading.records.reader import NumberedValue, read_records
from hpner.corpus.reading.source_file import MOST_BYTES, SourceFile
from hpner.system.errors import shorten
from hpner.text.sentences import Sentence

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

_ATTRS_KEY = b"\xa5attrs"  # in MessagePack
_BYTES_AT_ONCE = 10_000


def is_docbin(path: Path) -> bool:
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file, suppress(zlib.error):
        return _ATTRS_KEY in zlib.decompressobj().decompress(file.read(1_000), 40)
    return False


def read_docbin(file: SourceFile) -> Iterator[Sentence]:
    """Read a record from each document. In messages, a document's number stands for its line."""
    return read_records(file, _records(file), shapes={"spacy": spacy_json.SHAPE})


def _records(file: SourceFile) -> Iterator[NumberedValue]:
    from spacy.tokens import DocBin  # takes seconds
    from spacy.vocab import Vocab

    content = file.path.read_bytes()
    with suppress(zlib.error):  # spaCy will say so
        file.check_size(_unpacked_size(content))
    try:
        docs = DocBin().from_bytes(content).get_docs(Vocab())
        yield from enumerate((_record(file, doc) for doc in docs), start=1)
    except (ArithmeticError, AssertionError, LookupError, TypeError, ValueError) as error:
        raise file.fault(None, f"this DocBin is damaged ({shorten(str(error), 100)})") from None


def _unpacked_size(content: bytes) -> int:
    """Count the unpacked bytes, up to just past the limit, without holding them."""
    unpacker = zlib.decompressobj()
    size = 0
    for start in range(0, len(content), _BYTES_AT_ONCE):
        size += len(unpacker.decompress(content[start : start + _BYTES_AT_ONCE]))
        if size > MOST_BYTES:
            break
    return size


def _record(file: SourceFile, doc: "Doc") -> Record:
    """Do as `Doc.to_json` does, for only the parts that are needed, and with the spans' scores."""
    places = enumerate(doc.to_array(["IDX", "LENGTH"]).tolist())
    tokens = [{"id": i, "start": start, "end": start + length} for i, (start, length) in places]
    record: Record = {"text": doc.text, "tokens": tokens}
    if doc.has_annotation("ENT_IOB") or file.role == "predictions":
        record["ents"] = [_span(span) for span in doc.ents]
    sentences = doc.sents if doc.has_annotation("SENT_START") else ()
    record["sents"] = [{"start": sentence.start_char} for sentence in sentences]
    if doc.spans:
        record["spans"] = {}
    for name, group in doc.spans.items():
        spans = record["spans"][name] = [_span(span) for span in group]
        for span, score in zip(spans, group.attrs.get("scores", ()), strict=False):
            span["score"] = float(score)
    return record


def _span(span: "Span") -> Record:
    return {"start": span.start_char, "end": span.end_char, "label": span.label_}
