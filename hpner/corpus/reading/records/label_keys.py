"""Which of a record's lists holds its tags or its spans."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from hpner.corpus.reading.headings import named
from hpner.corpus.reading.records.entries import Record
from hpner.corpus.reading.source_file import Role
from hpner.system.errors import InputError
from hpner.text.schemes import parse_tag

TAG_KEYS = ("ner_tags", "ner", "ner_labels", "tags")
_SPAN_KEYS = ("spans", "ents", "entities", "annotations")
EITHER_KEYS = ("label", "labels")


class Labels(NamedTuple):
    key: str
    items: list[Any]

    @property
    def are_spans(self) -> bool:
        return isinstance(self.items[0], dict | list) if self.items else self.key not in TAG_KEYS


NO_LABELS = Labels("", [])


def labels_of(record: Record, role: Role, *, has_tokens: bool) -> Labels | None:
    """Find the list of labels. With none, the record may never have been labelled."""
    lists = {key: value for key, value in record.items() if isinstance(value, list)}
    found = [Labels(key, lists[key]) for key in _keys(record, lists, role, has_tokens=has_tokens)]
    tokens = lists.get("tokens", [])
    if not found and tokens and all(isinstance(token, dict) and "ner" in token for token in tokens):
        return Labels("ner", [token["ner"] for token in tokens])  # spaCy 2's training format
    # An empty list may stand beside the one in use, as may a text's categories beside its spans.
    usable = [labels for labels in found if labels.are_spans or has_tokens]
    if usable:
        return next((labels for labels in usable if labels.items), usable[0])
    # Prodigy and Label Studio write no list for a text that was found to hold no mention.
    return NO_LABELS if "answer" in record or "annotation_id" in record else None


def _keys(record: Record, lists: Record, role: Role, *, has_tokens: bool) -> list[str]:
    keys = list(lists)
    if role == "predictions":
        predicted = [keys[place] for place in named("predicted", keys)]
        if predicted:
            return predicted
        tagged = [f'"{key}"' for key in keys if _holds_tags(key, lists[key])]
        if len(tagged) > 1:
            raise InputError(f'both {tagged[0]} and {tagged[1]} hold tags; name one "predictions"')
    if "annotation_id" in record:  # Label Studio names the key after the project's own control
        return keys
    gold = [keys[place] for place in named("gold", keys)]
    usual = (*gold, *(TAG_KEYS if has_tokens else ()), *_SPAN_KEYS, *EITHER_KEYS)
    return [key for key in usual if key in lists]


def _holds_tags(key: str, items: Sequence[Any]) -> bool:
    is_other = any(named(kind, [key]) for kind in ("token", "pos", "chunk"))
    return not is_other and bool(items) and all(parse_tag(str(item)) for item in items)
