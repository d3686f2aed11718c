"""An audit: a sample of a tagger's mentions in unlabelled text, and the user's marks."""

import random
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from hpner.system import locations, versioned
from hpner.system.errors import InputError
from hpner.system.files import write_whole
from hpner.text.sentences import Mention, Sentence
from hpner.workspace import names

FORMAT_VERSION = 1
_AUDIT_NAME = "audit.json"
_CONTEXT_CHARACTERS = 300


@dataclass(frozen=True)
class Item:
    before: str
    mention: str
    after: str
    type: str
    score: float | None


@dataclass(frozen=True)
class Audit:
    """Some `items` drawn from `total` tagged mentions, with `marks` for the first of them."""

    tagger: str
    text: str
    total: int
    items: tuple[Item, ...]
    marks: tuple[bool, ...] = ()

    def __post_init__(self) -> None:
        if not len(self.marks) <= len(self.items) <= self.total:
            raise ValueError("its counts do not agree")

    @property
    def is_done(self) -> bool:
        return len(self.marks) == len(self.items)


def listed() -> list[str]:
    """Name the audits, the latest first."""
    paths = (locations.home() / "audits").glob(f"[!.]*/{_AUDIT_NAME}")
    return [path.parent.name for path in sorted(paths, key=lambda p: -p.stat().st_mtime_ns)]


def start(
    tagger: str, text: str, tagged: Iterable[Sentence], types: Collection[str], size: int
) -> str:
    """Draw a new audit, and give its name. Each mention of those types is as likely to be drawn."""
    found = [(s, mention) for s in tagged for mention in s.mentions if mention.type in types]
    if not found:
        raise InputError("the tagger finds no mention of these types in this text")
    drawn = random.SystemRandom().sample(found, min(size, len(found)))
    items = tuple(_item(sentence, mention) for sentence, mention in drawn)
    with names.one_at_a_time():
        name = names.free_name(f"{tagger}-on-{text}", lambda name: _folder(name).exists())
        _write(name, Audit(tagger, text, len(found), items))
    return name


def mark(name: str, index: int, is_right: bool | None) -> None:
    """Mark the item on show, which is at `index`, and no other. None takes the last mark back."""
    with names.one_at_a_time():
        audit = read_audit(name)
        if index == len(audit.marks) and (is_right is None or not audit.is_done):
            marks = audit.marks[:-1] if is_right is None else (*audit.marks, is_right)
            _write(name, replace(audit, marks=marks))


def read_audit(name: str) -> Audit:
    return versioned.read(_folder(name) / _AUDIT_NAME, FORMAT_VERSION, Audit, "delete its folder")


def _write(name: str, audit: Audit) -> None:
    write_whole(_folder(name) / _AUDIT_NAME, versioned.dumped(FORMAT_VERSION, asdict(audit)))


def _folder(name: str) -> Path:
    return locations.home() / "audits" / name


def _item(sentence: Sentence, mention: Mention) -> Item:
    source = sentence.text_and_offsets()
    start, _ = source.offsets[mention.first]
    _, end = source.offsets[mention.last]
    before = source.text[:start][-_CONTEXT_CHARACTERS:]
    after = source.text[end:][:_CONTEXT_CHARACTERS]
    return Item(before, source.text[start:end], after, mention.type, mention.score)
