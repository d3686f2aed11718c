"""A file's tags as mentions, with a count of those that needed repair."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from hpner.corpus.intake import Intake
from hpner.corpus.schemes import TYPELESS, Tag, mentions_from_tags, parse_tag
from hpner.corpus.sentences import Mention
from hpner.errors import shorten

REPAIRED = "tags that cannot continue a mention, read as starting one"
_BARE_TYPE = re.compile(r"[^\W\d_][\w./-]*\w")
_INTEGER = re.compile(r"-?\d{1,9}(\.0)?")


def bare_type(text: str) -> Tag | None:
    """Such as `PER`, in a set of tags that have no prefixes."""
    return Tag("I", text) if _BARE_TYPE.fullmatch(text) else None


def has_bare_types(names: Sequence[str]) -> bool:
    return {name for name in names if parse_tag(name)} == {"O"}


class TagReader:
    def __init__(self, intake: Intake, *, bare_types: bool, names: Sequence[str] = ()) -> None:
        """`names` are the file's own for its integer tags, which the user's outrank."""
        self._intake, self._names = intake, intake.options.labels or names
        self._bare_types = bare_types or has_bare_types(self._names)
        self._known: dict[str, Tag] = {}
        self._typeless_line: int | None = None
        self._opened_by_b, self._opened_by_i, self._first_by_i = 0, 0, 0

    @property
    def repaired(self) -> int:
        """In IO, IOB1 and IOE most mentions open with an I or an E, and nothing is amiss."""
        return self._opened_by_i if self._opened_by_i <= self._opened_by_b else 0

    def parse(self, text: str, line: int) -> Tag:
        if (tag := self._known.get(text)) is None:
            tag = self._known[text] = self._parse(text, line)
            if len(text) == 1 and tag.type == TYPELESS and not text.isdigit():
                self._typeless_line = self._typeless_line or line
            self._intake.check_limits(line, 0, [tag.type] * bool(tag.type))
        return tag

    def mentions(
        self, tags: Sequence[Tag], scores: Sequence[float] | None, lines: Sequence[int]
    ) -> tuple[Mention, ...]:
        """A mention's score is the mean of its tokens'."""
        mentions = mentions_from_tags(tags)
        odd = [lines[m.first] for m in mentions if tags[m.first].role in "IE"]
        self._opened_by_b += len(mentions) - len(odd)
        self._opened_by_i += len(odd)
        self._first_by_i = self._first_by_i or next(iter(odd), 0)
        if scores is None:
            return mentions
        return tuple(
            replace(m, score=round(fmean(scores[m.first : m.last + 1]), 12)) for m in mentions
        )

    def finish(self) -> None:
        if self._typeless_line and self._intake.types != {TYPELESS}:
            raise self._intake.fault(self._typeless_line, "this tag has no type, where others have")
        self._intake.note(REPAIRED, self._first_by_i, self.repaired)

    def _parse(self, text: str, line: int) -> Tag:
        if _INTEGER.fullmatch(text):
            text = self._name_of(int(float(text)), line)
        if tag := parse_tag(text) or (self._bare_types and bare_type(text)):
            return tag
        if not text:
            raise self._intake.fault(line, "missing tag: its column is empty")
        cause = f"{shorten(text)} is not a tag; expected O, or a tag such as B-ORG or I-ORG"
        raise self._intake.fault(line, cause)

    def _name_of(self, number: int, line: int) -> str:
        if 0 <= number < len(self._names):
            return self._names[number]
        known = (
            f"there are names for 0 to {len(self._names) - 1}"
            if self._names
            else "no label names are given"
        )
        advice = "list them in order, as in --labels O,B-PER,I-PER"
        raise self._intake.fault(line, f"the tag {number} is an integer, and {known}; {advice}")
