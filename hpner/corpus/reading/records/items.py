"""One item of a record's list of mentions: a span with its offsets, or a string with none."""

import re
import sys
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from hpner.corpus.reading.records.entries import MISSING, Record, as_score, integer, value_at
from hpner.corpus.reading.source_file import SourceFile
from hpner.corpus.reading.word_edges import cuts_a_word
from hpner.system.errors import InputError, shorten
from hpner.text.schemes import prefixed_tag
from hpner.text.sentences import Invented, Span

# The keys that tools give each part, in lower case with no signs. Of several, the first counts.
_KEYS = {
    "start": "start startoffset startchar begin beginoffset startposition offset",
    "end": "end endoffset endchar endposition",
    "length": "length",
    "type": "label labels entitygroup entitytype type category entity tag class extractionclass",
    "score": "score confidence probability prob confidencescore",
    "name": "text word entitytext entityvalue mention surface string quote extractiontext name "
    "entityname value span entity",
    "first token": "tokenstart",
    "last token": "tokenend",
    "pair": "span offsets offset",
    "ragged": "ragged",
}

Parts = dict[str, list[str]]  # the keys that an item has for each part


@lru_cache(maxsize=256)
def _parts_of(keys: tuple[str, ...]) -> Parts:
    plain = {re.sub(r"[\W_]", "", str(key).lower()): key for key in keys}
    return {part: [plain[k] for k in known.split() if k in plain] for part, known in _KEYS.items()}


@lru_cache(maxsize=256)
def _keys_of_parts(keys: tuple[str, ...]) -> list[tuple[str, str]]:
    """Pair each part with each of its keys, so that the one which counts comes last."""
    return [(part, key) for part, found in _parts_of(keys).items() for key in reversed(found)]


class Item:
    """An item's parts, under the keys that the user has named or else under the usual ones."""

    def __init__(self, value: Any, keys: Mapping[str, str]) -> None:
        record = self._value = value if isinstance(value, dict) else _as_object(value)
        own_keys = tuple(record)
        self._parts = _parts_of(own_keys)
        self._keys = keys
        found = {p: record[key] for p, key in _keys_of_parts(own_keys) if record[key] is not None}
        for part, path in keys.items():
            named = value_at(record, path)
            if named is not MISSING:
                found[part] = named
        self.get: Callable[[str], Any] = found.get

    @property
    def has_offsets(self) -> bool:
        has_start = self.get("start") is not None or self.get("first token") is not None
        return has_start or bool(self._pair)

    @property
    def _pair(self) -> Any:
        pair = self.get("pair")
        return isinstance(pair, list) and [*map(type, pair)] == [int, int] and pair

    @property
    def looks_like_a_mention(self) -> bool:
        has_name = isinstance(self.get("name"), str)
        return self.get("type") is not None and (self.has_offsets or has_name)

    def offsets(self) -> tuple[int, int]:
        """Give the start and the exclusive end."""
        if self._pair and "start" not in self._keys:
            start, end = self._pair
            return integer(start, "start"), integer(end, "end")
        start = integer(self.get("start"), "start")
        if self.get("last") is not None:
            return start, integer(self.get("last"), "last") + 1
        if self.get("end") is None and self.get("length") is not None:
            return start, start + integer(self.get("length"), "length")
        if self.get("end") is None:
            raise self._lacks("end")
        return start, integer(self.get("end"), "end")

    def score(self) -> float | None:
        score = self.get("score")
        return None if score is None else as_score(score)

    def types(self, name: str) -> list[str]:
        """Give its types. `name` is the text that it marks, which some tools call `entity`."""
        if "type" in self._keys and value_at(self._value, self._keys["type"]) is not MISSING:
            return self._checked_types(self.get("type"))
        keys = [key for key in self._parts["type"] if self._value[key] is not None]
        if not keys:
            raise self._lacks("type")
        key, value = keys[0], self._value[keys[0]]
        is_pipelines = key.lower() in ("entity", "entity_group")
        if value == name and (is_pipelines or any(self._value[each] != name for each in keys)):
            cause = f'"{key}" holds the text of this mention, {shorten(name)}, and not its type'
            raise InputError(f"{cause}; name the type's key with --keys type=KEY")
        tag = prefixed_tag(value) if is_pipelines and isinstance(value, str) else None
        if tag:
            if tag.role != "S":
                advice = f"give the pipeline an aggregation_strategy, or use --keys type={key}"
                raise InputError(f"its spans are single pieces, with tags as types; {advice}")
            value = tag.type  # such a tag marks a whole mention
        return self._checked_types(value)

    def names(self) -> dict[str, str]:
        """Give what may be its own copies of its text, by their keys."""
        if "name" in self._keys:
            name = value_at(self._value, self._keys["name"])
            return {"text": name} if isinstance(name, str) else {}
        if not self._parts["name"]:
            return {}
        type_key = self._keys.get("type") or next(iter(self._parts["type"]), "")
        keys = [key for key in self._parts["name"] if key != type_key]
        return {key.lower(): self._value[key] for key in keys if isinstance(self._value[key], str)}

    def numbered_keys(self) -> list[str]:
        """List the keys that hold whole numbers, and so may be offsets."""

        def count(value: Any) -> int:
            parts = value.values() if isinstance(value, dict) else value
            return sum(map(count, parts)) if isinstance(value, list | dict) else type(value) is int

        scores = (*self._parts["score"], self._keys.get("score"), "id")
        return [
            k for k, value in self._value.items() if k not in scores for _ in range(count(value))
        ]

    def _checked_types(self, value: Any) -> list[str]:
        types = []
        for name in value if isinstance(value, list) and value else [value]:
            if not (isinstance(name, str) and name.strip()):
                raise InputError('each span needs a "label", which is the name of its type')
            types.append(sys.intern(name.strip()))
        return types

    def _lacks(self, part: str) -> InputError:
        keys = shorten(", ".join(map(str, self._value)))
        cause = f"a mention has no {part} among its keys, {keys}"
        return InputError(f"{cause}; name its key with --keys {part}=KEY")


def _as_object(item: Any) -> Record:
    """Read `[start, end, type]` with a score or a copy after it, or `[string, type]`."""
    kinds = [*map(type, item)] if isinstance(item, list | tuple) else []
    if kinds in ([str, str], [str, str, float]):
        return dict(zip(("text", "label", "score"), item, strict=False))
    if len(kinds) not in (3, 4):
        example = '[0, 7, "ORG"] or {"text": "Kestrel", "type": "ORG"}'
        raise InputError(f"{shorten(str(item))} is not a span, such as {example}")
    found = {"start": item[0], "end": item[1], "label": item[2]}
    if kinds[3:] == [str]:
        return found | {"name": item[3]}
    is_scored = len(item) == 4 and (isinstance(item[3], float) or item[3] in (0, 1))
    return found | {"score": item[3] if is_scored else None}


def spans_in(item: Item, text: str, line: int) -> list[Span]:
    """Give a span for each of an item's types. Its offsets count the text's characters."""
    start, end = item.offsets()
    quote = copy_of(item, text, start, end)
    return [Span(start, end, t, line, item.score(), quote) for t in item.types(text[start:end])]


def copy_of(item: Item, text: str, start: int, end: int) -> str | None:
    """Give an item's own copy of its text, which its offsets must fit.

    Under a key other than `text`, a string may be a tokenizer's spelling, an id or a full name.
    It counts only if it stands in the text, and is not these offsets' text under another spelling.
    """
    names = item.names()
    if "text" in names or not names:
        return names.get("text")
    found = _letters(text[start:end])
    if any(_letters(name) == found for name in names.values()):
        return None
    is_whole = bool(found) and not cuts_a_word(text, start, end) and not text[start].isspace()
    for name in map(str.strip, names.values()):
        if name and name in text and not (is_whole and found in _letters(name)):
            return name
    return None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def strings_in(file: SourceFile, item: Item, line: int) -> list[Invented]:
    """Give a string for each of the types of an item that has no offsets."""
    numbered = item.numbered_keys()
    if len(numbered) > 1 and file.format != "answers":
        keys = shorten(", ".join(dict.fromkeys(map(str, numbered))))
        advice = "name them with --keys start=KEY,end=KEY, or pass them over with --format answers"
        raise InputError(f"a mention has numbers that may be its offsets, under {keys}; {advice}")
    name = next(iter(item.names().values()), None)
    if name is None:
        advice = "name their keys, as in --keys start=KEY,end=KEY or --keys name=KEY,type=KEY"
        raise InputError(f"a mention has neither offsets nor both a string and a type; {advice}")
    if not name.strip():
        file.note("empty strings, left out", line)
        return []
    is_a_word = str(item.get("score")).isalpha() and isinstance(item.get("score"), str)
    file.note("confidences that are words and not numbers, left out", line, is_a_word)
    score = None if is_a_word else item.score()
    return [Invented(name.strip(), type_, score) for type_ in item.types(name)]
