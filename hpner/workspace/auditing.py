"""Drawing an audit's sample, and marking it."""

import random
from collections.abc import Collection, Iterable
from dataclasses import replace

from hpner.system.errors import InputError
from hpner.text.sentences import Mention, Sentence
from hpner.workspace import audits, names
from hpner.workspace.audits import Audit, Item

_CONTEXT_CHARACTERS = 300


def start(
    tagger: str, text: str, tagged: Iterable[Sentence], types: Collection[str], size: int
) -> str:
    """Returns the new audit's name. Each mention of those types is as likely to be drawn."""
    found = [(s, mention) for s in tagged for mention in s.mentions if mention.type in types]
    if not found:
        raise InputError("the tagger finds no mention of these types in this text")
    drawn = random.SystemRandom().sample(found, min(size, len(found)))
    with names.one_at_a_time():
        name = names.free_name(f"{tagger}-on-{text}", lambda name: audits.folder_of(name).exists())
        audits.write_audit(name, Audit(tagger, text, len(found), tuple(_item(*p) for p in drawn)))
    return name


def mark(name: str, index: int, is_right: bool | None) -> None:
    """None takes the last mark back. `index` is the item on show, so that no other is marked."""
    with names.one_at_a_time():
        audit = audits.read_audit(name)
        if index == len(audit.marks) and (is_right is None or not audit.is_done):
            marks = audit.marks[:-1] if is_right is None else (*audit.marks, is_right)
            audits.write_audit(name, replace(audit, marks=marks))


def _item(sentence: Sentence, mention: Mention) -> Item:
    source = sentence.text_and_offsets()
    text = source.text
    start, end = source.offsets[mention.first][0], source.offsets[mention.last][1]
    before, after = text[:start][-_CONTEXT_CHARACTERS:], text[end:][:_CONTEXT_CHARACTERS]
    return Item(before, text[start:end], after, mention.type, mention.score)
