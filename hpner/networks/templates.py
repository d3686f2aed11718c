"""Feature templates, such as `lower[-1] shape[0]`: what a feature model looks at around a token."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import groupby
from typing import NamedTuple

from hpner.system.errors import InputError, shorten
from hpner.text.sentences import Sentence

COLUMNS = {"pos": "part-of-speech", "chunk": "chunk"}
MOST_TEMPLATES = 200
FARTHEST = 10
_LONGEST_AFFIX = 9
_TERM = re.compile(r"(\w+) ?\[ ?(?:([-+]?\d{1,6})|(first|last) ?([-+] ?\d{1,6})?) ?\][ ,]*")


@cache
def _letter_class(character: str) -> str:
    if character.isupper():
        return "A"
    return "a" if character.isalpha() else "-"


def _character_class(character: str) -> str:
    if character.isalpha():
        return "A" if character.isupper() else "a"
    return "0" if character.isdigit() else character


def _flag(test: Callable[[str], bool]) -> Callable[[str], str]:
    return lambda word: "1" if test(word) else ""


def _affix(size: int, part: slice) -> Callable[[str], str]:
    return lambda word: word[part] if len(word) >= size else ""


# What is read off a word. The empty string is "does not apply".
ATTRIBUTES: dict[str, Callable[[str], str]] = {
    "word": str,
    "lower": str.lower,
    "pattern": lambda word: "".join(map(_letter_class, word)),
    "shape": lambda word: "".join([kind for kind, _ in groupby(word, _character_class)]),
    "length": lambda word: str(len(word)),
    "capitalized": _flag(lambda word: word[0].isupper()),
    "capitals": _flag(str.isupper),
    "single": _flag(lambda word: len(word) == 1),
    "digits": _flag(str.isdigit),
    "has_digit": _flag(lambda word: any(map(str.isdigit, word))),
    "has_dot": _flag(lambda word: "." in word),
    "has_hyphen": _flag(lambda word: "-" in word),
    "punctuation": _flag(lambda word: all(unicodedata.category(c)[0] == "P" for c in word)),
    **{f"prefix{n}": _affix(n, slice(n)) for n in range(1, _LONGEST_AFFIX + 1)},
    **{f"suffix{n}": _affix(n, slice(-n, None)) for n in range(1, _LONGEST_AFFIX + 1)},
}


class Term(NamedTuple):
    """An attribute of the word that lies `offset` tokens from the anchor."""

    anchor: str  # "" for the token itself, or the "first" or "last" word of its capitalized run
    offset: int
    attribute: str

    def __str__(self) -> str:
        if self.anchor and self.offset:
            return f"{self.attribute}[{self.anchor}{self.offset:+}]"
        return f"{self.attribute}[{self.anchor or self.offset}]"


def terms(template: str) -> list[Term]:
    """Parse a template into the terms that it joins into one feature."""
    text = " ".join(template.lower().replace("−", "-").split())
    found: list[Term] = []
    while text or not found:
        match = _TERM.match(text)
        if not match:
            raise InputError(f"{shorten(text)} is not a term; write them as in word[-1] suffix3[0]")
        attribute, from_token, anchor, from_anchor = match.groups(default="")
        offset = int((from_token or from_anchor or "0").replace(" ", ""))
        known = [*ATTRIBUTES, *COLUMNS]
        if attribute not in known:
            near = get_close_matches(attribute, known, n=1, cutoff=0.7)
            hint = f"did you mean {near[0]}?" if near else f"choose from {', '.join(known)}"
            raise InputError(f"unknown attribute {shorten(attribute)}; {hint}")
        if abs(offset) > FARTHEST:
            raise InputError(f"the offset {offset} is not from -{FARTHEST} to {FARTHEST}")
        found.append(Term(anchor, offset, attribute))
        text = text[match.end() :]
    return found


def parse_templates(text: str, origin: str) -> tuple[str, ...]:
    """Give each line's template in its standard spelling. `origin` names the text in messages."""
    lines: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        written = line.partition("#")[0].strip()
        if not written:
            continue
        try:
            template = " ".join(map(str, sorted(set(terms(written)))))
        except InputError as error:
            raise InputError.at(origin, number, str(error)) from None
        if lines.setdefault(template, number) != number:
            raise InputError.at(origin, number, f"this repeats line {lines[template]}")
        if len(lines) > MOST_TEMPLATES:
            raise InputError.at(origin, number, f"the limit is {MOST_TEMPLATES} templates")
    if not lines:
        raise InputError.at(origin, None, "there are no templates here; write one, such as word[0]")
    return tuple(lines)


def missing_columns(templates: Iterable[str], sentences: Sequence[Sentence]) -> list[str]:
    """Name the columns that the templates read and some sentence lacks."""
    used = {term.attribute for template in templates for term in terms(template)}
    return [
        name
        for column, name in COLUMNS.items()
        if column in used and any(getattr(sentence, column) is None for sentence in sentences)
    ]


def check_columns(templates: Iterable[str], sentences: Sequence[Sentence]) -> None:
    missing = missing_columns(templates, sentences)
    if missing:
        raise InputError(
            f"this model needs a {' and a '.join(missing)} column, which the input lacks; give a "
            "column file that has one, or train a model with the default templates"
        )
