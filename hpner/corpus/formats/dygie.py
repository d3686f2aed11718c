"""DyGIE++ and PURE: a document's `sentences`, and `ner`, which counts tokens across them."""

from collections.abc import Iterator
from typing import Any

from hpner.corpus.reading.records.entries import Record, Shape, integer
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError, shorten

_WITH_A_CHANCE = 5  # a predicted span's length: its logit and its softmax score come last


def _are_lists(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, list) for each in value)


def _recognises(record: Record) -> bool:
    has_keys = not record.keys().isdisjoint(("doc_key", "ner", "predicted_ner"))
    return has_keys and _are_lists(record.get("sentences"))


def _records(file: SourceFile, record: Record, _line: int) -> Iterator[Record]:
    sentences = record.get("sentences")
    if not (isinstance(sentences, list) and _are_lists(sentences)):
        raise InputError('DyGIE has a list of tokens for each of its "sentences"')
    keys = {"ner", "predicted_ner", file.labels_key or "ner"} & record.keys()
    for key in keys:
        if not (_are_lists(record[key]) and len(record[key]) == len(sentences)):
            raise InputError(f'"{key}" must hold a list for each of the {len(sentences)} sentences')
    document = file.new_document()
    shift = 0
    for index, tokens in enumerate(sentences):
        plain = {"tokens": tokens, "document_id": document}
        for key in keys:
            spans = [_span(each, shift) for each in record[key][index]]
            plain["spans" if key == "ner" != file.labels_key else key] = spans
        yield plain
        shift += len(tokens)


def _span(listed: Any, shift: int) -> Record:
    if not isinstance(listed, list) or len(listed) < 3:
        raise InputError(f'{shorten(str(listed))} is not a span, such as [0, 1, "ORG"]')
    first, last = (integer(offset, "offset") - shift for offset in listed[:2])
    if min(first, last) < 0:
        cause = f"the span {shorten(str(listed))} lies before its sentence"
        raise InputError(f"{cause}; DyGIE counts tokens from the start of the document")
    score = listed[-1] if len(listed) == _WITH_A_CHANCE else None
    return {"start": first, "end": last, "label": listed[2], "score": score}


SHAPE = Shape(_recognises, _records, "last token")
