"""Which of a record's keys holds its labels. A system's output is never taken from the gold's."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from hpner.corpus.reading.headings import is_named, named
from hpner.corpus.reading.records.entries import MISSING, Record, lowered, value_at
from hpner.corpus.reading.records.items import Item
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError, shorten
from hpner.text.schemes import bare_type, parse_tag

TAG_KEYS = ("ner_tags", "ner", "ner_labels", "tags")
SPAN_KEYS = ("spans", "ents", "entities", "annotations", "named_entities", "mentions")
EITHER_KEYS = ("label", "labels")
USUAL_KEYS = (*TAG_KEYS, *SPAN_KEYS, *EITHER_KEYS)
_ABOUT_PREDICTIONS = re.compile(
    "score|prob|conf|logit|time|agent|meta|model$|version|relation|event|cluster|^system$"
)
_NO_LABELS = re.compile(
    r"mask|offset|space|head|^meta|(word|input|token|type)_?ids$|^(sents|tokens)$"
)
_FENCED = re.compile(r"```\w*(.*?)```", re.DOTALL)
_OPENS_JSON = re.compile(r"\s*(```\w*\s*)?[\[{]")
_IN_BRACKETS = re.compile(r"[^\[{]*+([\[{]\s*+[\[\]{}\"].*)(?<=[\]}])", re.DOTALL)  # and not a [1]
NOT_JSON = "answers that are not JSON, read as having no mentions"


class Labels(NamedTuple):
    """A record's tags, spans or strings. Where a system `has_failed`, there are none."""

    key: str
    items: list[Any]
    has_failed: bool = False
    in_order: bool = True
    outer_key: str = ""  # the record's own, where `key` is one inside it

    @property
    def are_spans(self) -> bool:
        if self.items:
            return isinstance(self.items[0], dict | list | tuple)
        return self.has_failed or self.key not in TAG_KEYS


NO_LABELS = Labels("", [])


def labels_of(file: SourceFile, record: Record, line: int, *, tokens: int) -> Labels | None:
    """Find the labels of a record that has so many tokens. With none, it may be unlabelled."""
    key = file.labels_key
    is_golds = file.role == "predictions" and "predictions" not in file.keys
    if key and not (is_golds and _predicted_keys(record)):
        value = value_at(record, key)
        if value is not MISSING:
            if is_golds:
                _check_only_labels(file, record, key, tokens)
            outer_key = key.lower() if key.lower() in record else key.lower().partition(".")[0]
            return _labels(file, key.lower(), value, line)._replace(outer_key=outer_key)
        file.lacks_key(key, line)
    key = _output_key(file, record, tokens) if file.role == "predictions" else None
    key = key or _usual_key(file, record, tokens)
    if key:
        return _labels(file, key, record[key], line)._replace(outer_key=key)
    listed = record.get("tokens")
    if (
        tokens
        and isinstance(listed, list)
        and all(isinstance(t, dict) and "ner" in t for t in listed)
    ):
        return Labels("ner", [token["ner"] for token in listed])  # spaCy 2's training format
    # Prodigy writes no list for a text that was found to hold no mention.
    return NO_LABELS if is_prodigys_answer(record.get("answer")) else None


def is_prodigys_answer(value: Any) -> bool:
    return isinstance(value, str) and value.strip().lower() in ("accept", "reject", "ignore")


def _predicted_keys(record: Record) -> list[str]:
    keys = [key for key, value in record.items() if isinstance(value, list | dict | str | None)]
    found = [keys[place] for place in named("predicted", keys)]
    if "answer" in keys and not is_prodigys_answer(record["answer"]):
        found.append("answer")
    return [k for k in found if not _ABOUT_PREDICTIONS.search(k) or _holds_labels(k, record[k], 0)]


def check_one_side(file: SourceFile, side: str) -> None:
    """Note whether a record has "predictions" or only "labels", and refuse a file with both."""
    file.sides_read.add(side)
    if {"predictions", "labels"} <= file.sides_read:
        cause = "only some of the records have a key for predictions"
        raise InputError(f"{cause}; give it to all, with null where the system failed")


def _check_only_labels(file: SourceFile, record: Record, path: str, tokens: int) -> None:
    """Refuse predictions under the key that is named for the gold, if another could hold them."""
    check_one_side(file, "labels")
    own = path.lower(), path.lower().partition(".")[0]
    for key, value in record.items():
        if key not in own and _holds_labels(key, value, tokens):
            both = f'both "{path}" and "{key}" hold tags or mentions'
            raise InputError(f"{both}; name the system's with --keys predictions=KEY")


def _output_key(file: SourceFile, record: Record, tokens: int) -> str | None:
    """Find a system's output by its name, and refuse a record in which it could be the gold."""
    predicted = _predicted_keys(record)
    if len(record) > 1:  # an answer alone has no gold beside it
        check_one_side(file, "predictions" if predicted else "labels")
    if predicted:
        found = [key for key in predicted if _holds_labels(key, record[key], tokens)]
        found = found or sorted(predicted, key=lambda key: isinstance(record[key], str | None))[:1]
    else:
        golds = [key for key in record if is_named("gold", key) and isinstance(record[key], list)]
        found = [key for key, value in record.items() if _holds_labels(key, value, tokens)]
        usual = [key for key in USUAL_KEYS if key in record and _may_be_labels(key, record, tokens)]
        if golds and not usual:
            cause = f'"{golds[0]}" holds the gold, and no key is named as predictions are'
            raise InputError(f"{cause}; name theirs with --keys predictions=KEY")
        found = [key for key in found if key not in golds]
        if len(found) == 1 and found[0] not in usual:  # the usual one is empty, or null
            found = [*usual[:1], *found] if usual else []
        found += [key for key in usual if found and record[key] is None and key not in found]
        found.sort(key=lambda key: key not in usual)
    if len(found) > 1:
        both = f'both "{found[0]}" and "{found[1]}" hold tags or mentions'
        raise InputError(f"{both}; name the system's, as in --keys predictions={found[1]}")
    return next(iter(found), None)


def _usual_key(file: SourceFile, record: Record, tokens: int) -> str | None:
    keys = list(record)
    gold = [] if file.role == "predictions" else [keys[place] for place in named("gold", keys)]
    usual = [key for key in (*gold, *USUAL_KEYS) if key in record]
    # An empty list may stand beside the one in use, as may a text's categories beside its spans.
    usable = [key for key in usual if _may_be_labels(key, record, tokens)]
    return min(usable, key=lambda key: (record[key] is None, not record[key]), default=None)


def _may_be_labels(key: str, record: Record, tokens: int) -> bool:
    value = record[key]
    if isinstance(value, list):
        return bool(tokens) or Labels(key, value).are_spans or (key == "ner" and not value)
    if isinstance(value, dict):
        return all(isinstance(part, list | None) for part in value.values()) or key in SPAN_KEYS
    return value is None or (isinstance(value, str) and bool(_OPENS_JSON.match(value)))


def _holds_labels(key: str, value: Any, tokens: int) -> bool:
    """Say whether a value holds a mention, or a tag for each token, whatever its key is."""
    if _NO_LABELS.search(key) or any(is_named(k, key) for k in ("token", "pos", "chunk", "score")):
        return False
    if isinstance(value, str):
        value = _decoded(value) if key != "text" and _OPENS_JSON.match(value) else None
    if isinstance(value, dict):
        parts = [part for part in value.values() if isinstance(part, list) and part]
        are_strings = all(isinstance(part, list | None) for part in value.values())
        return any(
            _holds_labels("", part, tokens) or (are_strings and isinstance(part[0], str))
            for part in parts
        )
    if not (isinstance(value, list) and value):
        return False
    if isinstance(value[0], dict | list | tuple):
        try:
            item = Item(value[0], {})
        except InputError:
            return False
        return item.looks_like_a_mention and isinstance(item.get("type"), str | list)
    if len(value) != tokens or not all(type(tag) in (str, int) for tag in value):
        return False
    is_bare = "O" in value and all(tag == "O" or bare_type(str(tag)) for tag in value)
    return is_bare or all(type(tag) is int or parse_tag(tag) for tag in value)


def _decoded(text: str) -> Any:
    """Parse an answer that is still a string. Reasoning, prose or one fence may surround it."""
    text = text.rpartition("</think>")[2]
    fenced = _FENCED.findall(text)
    in_prose = _IN_BRACKETS.match(text)
    for part in (text, *(fenced if len(fenced) == 1 else ()), in_prose and in_prose[1]):
        with suppress(RecursionError, ValueError):
            return json.loads(part or "")
    return MISSING


def _labels(file: SourceFile, key: str, value: Any, line: int) -> Labels:
    if isinstance(value, str) and value.strip():
        value = _decoded(value)
        if not isinstance(value, list | dict | None):
            file.note(NOT_JSON, line)
            return Labels(key, [], has_failed=True)
    if isinstance(value, list):
        return Labels(key, value)
    if not isinstance(value, dict):
        if not isinstance(value, str | None) and value == value:  # pandas writes NaN for null
            raise InputError(f'"{key}" holds {shorten(str(value))}, and not a list')
        return Labels(key, [], has_failed=True)
    inner = lowered(value)
    wrapping = next(
        (each for each in (*SPAN_KEYS, *TAG_KEYS, "predictions") if each in inner), None
    )
    if wrapping:
        return _labels(file, wrapping, inner[wrapping], line)
    return Labels(key, _by_type(key, value), in_order=False)


def _by_type(key: str, lists: Record) -> list[Any]:
    """Turn a list under each type into one list of objects."""
    items: list[Any] = []
    for type_, listed in lists.items():
        if not isinstance(listed, list | None):
            cause = f'{shorten(str(type_))} in "{key}" holds no list'
            advice = 'give each type its strings, as in {"ORG": ["Kestrel"]}, or null for a failure'
            raise InputError(f"{cause}; {advice}")
        for item in listed or ():
            if isinstance(item, dict):
                items.append(item if Item(item, {}).get("type") else item | {"label": type_})
            elif isinstance(item, list):
                items.append([*item, type_])
            else:
                items.append({"text": "" if item is None else str(item), "label": type_})
    return items
