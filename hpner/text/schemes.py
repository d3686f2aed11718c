"""Turning tags into mentions and back. One set of rules, conlleval's, reads every scheme."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from hpner.text.sentences import Mention, Sentence

TagRole = Literal["B", "I", "E", "S", "O"]
TYPELESS = "ENTITY"

# BILOU's L and U, and BMEWO's M and W, are other letters for the same roles.
_ROLES: dict[str, TagRole] = {
    "B": "B", "I": "I", "M": "I", "E": "E", "L": "E", "S": "S", "U": "S", "W": "S",
}  # fmt: skip
ROLE_LETTER = f"[{''.join(_ROLES)}]"
_LETTER = f"(?P<role>{ROLE_LETTER})"
_BARE_TYPE = re.compile(r"[^\W\d_][\w./-]*\w")
_shared_mention = lru_cache(maxsize=20_000)(Mention)  # a corpus has few distinct ones
_FORMS = [
    re.compile(rf"{_LETTER}(?:[-_](?P<type>\S.*))?", re.IGNORECASE),
    re.compile(rf"(?P<type>\S.*)[-_]{_LETTER}"),
]


class Tag(NamedTuple):
    role: TagRole
    type: str


OUTSIDE = Tag("O", "")


@lru_cache(maxsize=4096)
def parse_tag(text: str) -> Tag | None:
    """Parse `B-ORG`, `B_ORG`, `ORG-B`, a bare `B` or `O`. Give None for anything else."""
    if text in ("O", "o"):
        return OUTSIDE
    for form in _FORMS:
        match = form.fullmatch(text)
        if match:
            return Tag(_ROLES[match["role"].upper()], match["type"] or TYPELESS)
    return None


def prefixed_tag(text: str) -> Tag | None:
    """Parse only the usual spelling, `B-ORG`, for where a type or a word may stand as well."""
    return parse_tag(text) if text[:1] in _ROLES and text[1:2] == "-" else None


def mentions_from_tags(tags: Sequence[Tag]) -> tuple[Mention, ...]:
    """Find the mentions. An I or E that cannot continue the one before it starts a new one."""
    mentions: list[Mention] = []
    open_type = None  # of a mention that the next tag may continue
    for position, tag in enumerate(tags):
        if tag is OUTSIDE or tag.role == "O":
            open_type = None
            continue
        role, type_ = tag
        if type_ == open_type and role in "IE":
            mentions[-1] = _shared_mention(mentions[-1].first, position, type_)
        else:
            mentions.append(_shared_mention(position, position, type_))
        open_type = type_ if role in "BI" else None
    return tuple(mentions)


def iob2_tags(sentence: Sentence) -> list[str]:
    tags = ["O"] * len(sentence.tokens)
    for mention in sentence.mentions:
        inside = [f"I-{mention.type}"] * (mention.last - mention.first)
        tags[mention.first : mention.last + 1] = [f"B-{mention.type}", *inside]
    return tags


def bare_type(text: str) -> Tag | None:
    """Parse a tag such as `PER`, from a set of tags that have no prefixes."""
    return Tag("I", text) if _BARE_TYPE.fullmatch(text) else None


def has_bare_types(names: Iterable[str]) -> bool:
    return {name for name in names if parse_tag(name)} == {"O"}
