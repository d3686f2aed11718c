"""The last guard against scoring the gold as a system's output, for keys whose names tell nothing.

Predictions that repeat the gold are refused if their records hold anything else like an answer.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from hpner.corpus.reading.records.entries import Record
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import shorten
from hpner.text.records import META_KEYS
from hpner.text.sentences import Sentence

_NO_ANSWER = re.compile(
    r"^_|^(tokens|words|sents|id)$|_id$|score|relation|event|comment|input|prompt|instruction"
)
_WORD = re.compile(r"\w{2,}")
_SHARE_THAT_REPEATS = 0.98  # the gold may have been corrected a little since the copy was made


def note_rivals(file: SourceFile, record: Record, key: str, text: str, line: int) -> None:
    """Remember a key that could hold the answer, in the place of the one that is read."""
    if file.rival or not file.gold or "predictions" in file.keys:
        return
    for other, value in record.items():
        if other != key and not _NO_ANSWER.search(other) and _may_answer(other, value, text):
            file.rival = key, other, line
            return


def _may_answer(key: str, value: Any, text: str) -> bool:
    """Say whether a value is a failure, or quotes a part of the text."""
    if value is text or (key == "meta" and isinstance(value, dict) and value.keys() <= META_KEYS):
        return False
    if value is None or (isinstance(value, list | str) and not value):
        return key != "meta"
    if isinstance(value, list) and len(value) == len(text.split()) and isinstance(value[0], str):
        return False  # a column, such as lemmas
    spelt = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    if "".join(text.split()) in "".join(spelt.split()):  # the text itself, or a prompt
        return False
    return not set(_WORD.findall(spelt)).isdisjoint(_WORD.findall(text))


def unless_the_gold(file: SourceFile, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Pass the sentences on, and then refuse them if they may be the gold's copy."""
    found: Counter[tuple[str, str]] = Counter()
    for sentence in sentences:
        if file.rival:
            found.update(_names(sentence))
        yield sentence
    if not (file.rival and found):
        return
    gold = Counter(name for sentence in file.gold for name in _names(sentence))
    if (found & gold).total() >= _SHARE_THAT_REPEATS * (found | gold).total():
        key, other, line = file.rival
        cause = f"{shorten(key)} repeats the gold, and {shorten(other)} may be the system's answer"
        advice = "name the answer with --keys predictions=KEY, or a path such as message.content"
        raise file.fault(line, f"{cause}; {advice}")


def _names(sentence: Sentence) -> Iterator[tuple[str, str]]:
    return (("".join(sentence.name_of(mention)), mention.type) for mention in sentence.mentions)
