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
_LETTER = f"(?P<role>[{''.join(_ROLES)}])"
_BARE_TYPE = re.compile(r"[^\W\d_][\w./-]*\w")
_FORMS = [
    re.compile(rf"{_LETTER}(?:[-_](?P<type>\S.*))?", re.IGNORECASE),
    re.compile(rf"(?P<type>\S.*)[-_]{_LETTER}"),
]


class Tag(NamedTuple):
    role: TagRole
    type: str


@lru_cache(maxsize=4096)
def parse_tag(text: str) -> Tag | None:
    """Parse `B-ORG`, `B_ORG`, `ORG-B`, a bare `B` or `O`. Give None for anything else."""
    if text in ("O", "o"):
        return Tag("O", "")
    for form in _FORMS:
        match = form.fullmatch(text)
        if match:
            return Tag(_ROLES[match["role"].upper()], match["type"] or TYPELESS)
    return None


def mentions_from_tags(tags: Sequence[Tag]) -> tuple[Mention, ...]:
    """Find the mentions. An I or E that cannot continue the one before it starts a new one."""
    firsts: list[int] = []
    lasts: list[int] = []
    types: list[str] = []
    open_type = None  # of a mention that the next tag may continue
    for position, tag in enumerate(tags):
        role = tag.role
        if role == "O":
            open_type = None
            continue
        if tag.type == open_type and role in "IE":
            lasts[-1] = position
        else:
            firsts.append(position)
            lasts.append(position)
            types.append(tag.type)
        open_type = tag.type if role in "BI" else None
    return tuple(map(Mention, firsts, lasts, types))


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
