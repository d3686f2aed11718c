"""JSON Lines in Prodigy's shape: what `hpner convert` and `hpner tag` print."""

import json
import math
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from hpner.corpus.sentences import Mention, Sentence, Source
from hpner.errors import InputError

# Legal inside a JSON string, but many readers of lines break at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


def as_record(sentence: Sentence) -> dict[str, Any]:
    source = sentence.text_and_offsets()
    tokens = [
        {"text": token, "start": start, "end": end, "id": index}
        for index, (token, (start, end)) in enumerate(
            zip(sentence.tokens, source.offsets, strict=True)
        )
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
    meta = {} if sentence.document is None else {"meta": {"document": sentence.document}}
    return {"text": source.text, "tokens": tokens, "spans": spans, **meta}


def as_line(sentence: Sentence) -> str:
    return json.dumps(as_record(sentence), ensure_ascii=False).translate(_LINE_BREAKS)


def read_jsonl(path: Path, lines: Sequence[str], *, need_labels: bool) -> list[Sentence]:
    sentences = []
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            sentences.append(from_record(json.loads(line), number, need_labels=need_labels))
        except json.JSONDecodeError as error:
            cause = f"invalid JSON at column {error.colno} ({error.msg}); write one record a line"
            raise InputError.at(path, number, cause) from None
        except InputError as error:
            raise InputError.at(path, number, str(error)) from None
    return sentences


def from_record(record: Any, line: int | None = None, *, need_labels: bool = True) -> Sentence:
    if not isinstance(record, dict) or not isinstance(record.get("tokens"), list):
        raise InputError('expected a JSON object with a list of "tokens" and a list of "spans"')
    tokens = tuple(t.get("text") if isinstance(t, dict) else t for t in record["tokens"])
    words = tuple(token for token in tokens if isinstance(token, str) and token)
    if not words or words != tokens:
        raise InputError('"tokens" must hold one or more tokens, each with some text')
    source = _source(record, words)
    meta = record.get("meta")
    is_numbered = isinstance(meta, dict) and isinstance(meta.get("document"), int | float)
    document = _integer(record["meta"], "document") if is_numbered else None
    mentions = _mentions(record, len(words), source) if need_labels else ()
    texts = [*words, *(mention.type for mention in mentions), source.text if source else ""]
    if _HALF_A_CHARACTER.search("".join(texts)):
        raise InputError("the text holds half of a UTF-16 pair, which is not a character")
    return Sentence(words, mentions, document, line, source)


def _source(record: dict[str, Any], words: tuple[str, ...]) -> Source | None:
    text, tokens = record.get("text"), record["tokens"]
    if not isinstance(text, str) or not all(isinstance(t, dict) and "start" in t for t in tokens):
        return None
    offsets = tuple((_integer(token, "start"), _integer(token, "end")) for token in tokens)
    for index, (start, end) in enumerate(offsets):
        if text[start:end] != words[index]:
            raise InputError(f'the offsets of token {index} do not point at it in "text"')
    return Source(text, offsets)


def _mentions(record: dict[str, Any], size: int, source: Source | None) -> tuple[Mention, ...]:
    if not isinstance(record.get("spans"), list):
        raise InputError('the record has no list of "spans", which is where its mentions go')
    if record.get("answer", "accept") != "accept":
        raise InputError('the record\'s "answer" is not "accept"; keep accepted records only')
    mentions = sorted((_mention(s, size, source) for s in record["spans"]), key=lambda m: m.first)
    for before, after in pairwise(mentions):
        if after.first <= before.last:
            raise InputError(f"overlapping spans at token {after.first}")
    return tuple(mentions)


def _mention(span: Any, size: int, source: Source | None) -> Mention:
    label = span.get("label") if isinstance(span, dict) else None
    if not isinstance(label, str) or not label.strip():
        raise InputError('each span needs a "label"')
    first, last = _integer(span, "token_start"), _integer(span, "token_end")
    if not first <= last < size:
        raise InputError(f"the span {first} to {last} is not within the tokens 0 to {size - 1}")
    if source and "end" in span and _integer(span, "end") != source.offsets[last][1]:
        raise InputError('a span\'s "end" is not the end of its "token_end", which is inclusive')
    score = span.get("score")
    if score is not None and not (type(score) in (int, float) and math.isfinite(score)):
        raise InputError('a span\'s "score" must be a number')
    return Mention(first, last, label.strip(), score)


def _integer(holder: dict[str, Any], key: str) -> int:
    value = holder.get(key)
    if not (type(value) is int or (type(value) is float and value.is_integer())) or value < 0:
        raise InputError(f'"{key}" must be a whole number, 0 or more')
    return int(value)
