"""Tagged sentences as records in Prodigy's shape, and as JSON Lines."""

from typing import Any

import msgspec

from hpner.system.errors import printable_json
from hpner.text.sentences import Sentence


def as_record(sentence: Sentence) -> dict[str, Any]:
    source = sentence.text_and_offsets()
    tokens = [
        {"text": source.text[start:end], "start": start, "end": end, "id": index}
        for index, (start, end) in enumerate(source.offsets)
    ]
    spans = [
        {
            "start": source.offsets[mention.first][0],
            "end": source.offsets[mention.last][1],
            "token_start": mention.first,
            "token_end": mention.last,
            "label": mention.type,
        }
        | ({} if mention.score is None else {"score": mention.score})
        for mention in sentence.mentions
    ]
    places = {"document": sentence.document, "start": source.start}
    known = {name: place for name, place in places.items() if place is not None}
    meta = {"meta": known} if known else {}
    return {"text": source.text, "tokens": tokens, "spans": spans, **meta}


def as_line(sentence: Sentence) -> str:
    """Encode a sentence as JSON, with nothing in it that breaks a line or that a terminal obeys."""
    return printable_json(msgspec.json.encode(as_record(sentence)).decode())
