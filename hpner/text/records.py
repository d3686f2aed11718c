"""Tagged sentences as records in Prodigy's shape, and as JSON Lines."""

from typing import Any

import msgspec

from hpner.system.errors import printable_json
from hpner.text.sentences import Invented, Mention, Sentence

META_KEYS = {"file", "document", "start"}  # under which a record says where its text is


def as_record(sentence: Sentence, file: str | None = None) -> dict[str, Any]:
    source = sentence.text_and_offsets()
    tokens = [
        {"text": source.text[start:end], "start": start, "end": end, "id": index}
        for index, (start, end) in enumerate(source.offsets)
    ]
    spans: list[dict[str, Any]] = []
    for mention in sentence.mentions:
        start, end = source.extent(mention.first, mention.last)
        by_token = {"token_start": mention.first, "token_end": mention.last}
        spans.append({"start": start, "end": end, **by_token, **_label_and_score(mention)})
        if mention.is_ragged:  # or a wrong span would read back as the right one
            spans[-1]["ragged"] = True
    record: dict[str, Any] = {"text": source.text, "tokens": tokens, "spans": spans}
    if sentence.id is not None:
        record = {"id": sentence.id, **record}
    if sentence.invented:
        record["invented"] = [{"text": i.text, **_label_and_score(i)} for i in sentence.invented]
    places = {"file": file, "document": sentence.document, "start": source.start}
    meta = {name: place for name, place in places.items() if place is not None}
    return {**record, "meta": meta} if meta else record


def _label_and_score(mention: Mention | Invented) -> dict[str, Any]:
    score = {} if mention.score is None else {"score": mention.score}
    return {"label": mention.type, **score}


def as_line(sentence: Sentence, file: str | None = None) -> str:
    """Encode a sentence as JSON, with nothing in it that breaks a line or that a terminal obeys."""
    return printable_json(msgspec.json.encode(as_record(sentence, file)).decode())
