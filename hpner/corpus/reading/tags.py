"""A file's tags as mentions, with a count of those that needed repair."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from hpner.corpus.reading.source_file import MOST_TYPES, SourceFile
from hpner.system.errors import InputError, shorten
from hpner.text.schemes import (
    TYPELESS,
    Tag,
    bare_type,
    has_bare_types,
    mentions_from_tags,
    parse_tag,
)
from hpner.text.sentences import Mention

REPAIRED = "tags that cannot continue a mention, read as starting one"
_INTEGER = re.compile(r"-?\d{1,9}(\.0)?")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)? ?%?", re.IGNORECASE)
_MORE_THAN_A_TAG = re.compile(r"[ /]\d*[.,]\d+$|[|;,+ ][BIES]-")


def number_in(cell: str) -> float | None:
    """With a decimal point or comma, or in percent."""
    if not _NUMBER.fullmatch(cell):
        return None
    return float(cell.replace(",", ".").rstrip(" %")) / (100 if cell.endswith("%") else 1)


class TagReader:
    def __init__(self, intake: SourceFile, names: Sequence[str] = ()) -> None:
        """`names` are the file's own for its integer tags, which the user's outrank."""
        self._intake = intake
        self._names = intake.options.labels or names
        self._known: dict[str, Tag] = {}
        self._first_lines: dict[str, int] = {}  # of each tag, by its name
        self._opened_by_b = self._opened_by_i = 0
        self._first_by_i = 0  # its line

    @property
    def repaired(self) -> int:
        """In IO, IOB1 and IOE most mentions open with an I or an E, and nothing is amiss."""
        return self._opened_by_i if self._opened_by_i <= self._opened_by_b else 0

    def parse(self, text: str, line: int) -> Tag:
        if (tag := self._known.get(text)) is None:
            name = self._name_of(text.strip(), line)
            self._first_lines.setdefault(name, line)
            tag = self._known[text] = self._parse(name, line)
            if len(self._known) > MOST_TYPES and "O" not in self._first_lines:
                self._check_bare_types()  # these are words, and not too many types
            self._intake.check_limits(line, 0, [tag.type] if tag.type else [])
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
        """Whether a bare type or a bare B is a tag depends on all the file's others."""
        self._check_bare_types()
        typeless = [
            line for name, line in self._first_lines.items() if len(name) == 1 and name not in "Oo"
        ]
        if typeless and self._intake.types != {TYPELESS}:
            raise self._intake.fault(typeless[0], "this tag has no type, where others have")
        self._intake.note(REPAIRED, self._first_by_i, self.repaired)

    def _check_bare_types(self) -> None:
        bare = next((name for name in self._first_lines if not parse_tag(name)), None)
        if bare and not (has_bare_types(self._first_lines) or has_bare_types(self._names)):
            raise self._not_a_tag(bare, self._first_lines[bare])

    def _parse(self, name: str, line: int) -> Tag:
        if not name:
            raise self._intake.fault(line, "missing tag: its column is empty")
        if _MORE_THAN_A_TAG.search(name):
            cause = "holds more than a tag; give a confidence or a second tag a column of its own"
            raise self._intake.fault(line, f"{shorten(name)} {cause}")
        if tag := parse_tag(name) or bare_type(name):
            return tag
        raise self._not_a_tag(name, line)

    def _not_a_tag(self, name: str, line: int) -> InputError:
        cause = f"{shorten(name)} is not a tag; expected O, or a tag such as B-ORG or I-ORG"
        return self._intake.fault(line, cause)

    def _name_of(self, text: str, line: int) -> str:
        if not _INTEGER.fullmatch(text):
            return text
        if 0 <= (number := int(float(text))) < len(self._names):
            return self._names[number]
        last = len(self._names) - 1
        known = f"there are names for 0 to {last}" if self._names else "no label names are given"
        advice = "list them in order, as in --labels O,B-PER,I-PER"
        raise self._intake.fault(line, f"the tag {number} is an integer, and {known}; {advice}")
