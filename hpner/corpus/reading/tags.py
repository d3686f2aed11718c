"""A file's tags as mentions, with a count of those that needed repair."""

import re
from collections.abc import Sequence
from math import fsum

from hpner.corpus.reading.source_file import MOST_TYPES, SourceFile
from hpner.system.errors import InputError, shorten
from hpner.text import schemes
from hpner.text.schemes import Tag, has_bare_types, parse_tag
from hpner.text.sentences import Mention

REPAIRED = "tags that cannot continue a mention, read as starting one"
_INTEGER = re.compile(r"-?\d{1,9}(\.0)?")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)? ?%?", re.IGNORECASE)
_MORE_THAN_A_TAG = re.compile(r"[ /]\d*[.,]\d+$|[|;,+ ][BIES]-")


def number_in(cell: str) -> float | None:
    """Read a number that has a decimal point or comma, or is in percent."""
    if not _NUMBER.fullmatch(cell):
        return None
    return float(cell.replace(",", ".").rstrip(" %")) / (100 if cell.endswith("%") else 1)


def _mean_score(mention: Mention, scores: Sequence[float]) -> float:
    inside = scores[mention.first : mention.last + 1]
    return round(fsum(inside) / len(inside), 12)


class TagReader:
    """The reader of one file's tags. The user's names for integer tags outrank its `names`."""

    def __init__(self, file: SourceFile, names: Sequence[str] = ()) -> None:
        self._file = file
        self._names = file.options.labels or names
        self._known: dict[str, Tag] = {}
        self._first_lines: dict[str, int] = {}  # of each tag, by its name
        self._opened_by_b = self._opened_by_i = 0
        self._first_line_opened_by_i = 0

    @property
    def repaired(self) -> int:
        """The number of stray tags. In IO, IOB1 and IOE most mentions open with I or E, rightly."""
        return self._opened_by_i if self._opened_by_i <= self._opened_by_b else 0

    def parse(self, text: str, line: int) -> Tag:
        if text not in self._known:
            name = self._name_of(text.strip(), line)
            self._first_lines.setdefault(name, line)
            tag = self._known[text] = self._parse(name, line)
            if len(self._known) > MOST_TYPES and "O" not in self._first_lines:
                self._check_bare_types()  # these are words, and not too many types
            self._file.add_types(line, [tag.type] if tag.type else [])
        return self._known[text]

    def parse_all(self, texts: Sequence[str], lines: Sequence[int]) -> list[Tag]:
        try:
            return list(map(self._known.__getitem__, texts))
        except KeyError:
            return list(map(self.parse, texts, lines))

    def mentions(
        self, tags: Sequence[Tag], scores: Sequence[float] | None, lines: Sequence[int]
    ) -> tuple[Mention, ...]:
        """Give a sentence's mentions. A mention's score is the mean of its tokens' scores."""
        mentions = schemes.mentions_from_tags(tags)
        for mention in mentions:
            if tags[mention.first].role in "BS":
                self._opened_by_b += 1
            else:
                self._opened_by_i += 1
                self._first_line_opened_by_i = self._first_line_opened_by_i or lines[mention.first]
        if scores is None:
            return mentions
        return tuple(Mention(m.first, m.last, m.type, _mean_score(m, scores)) for m in mentions)

    def finish(self) -> None:
        """Check the bare types and the bare Bs, which are tags or not by the file's other tags."""
        self._check_bare_types()
        for name, line in self._first_lines.items():
            if len(name) == 1 and name != "O" and self._file.types != {schemes.TYPELESS}:
                raise self._file.fault(line, "this tag has no type, where others have")
        self._file.note(REPAIRED, self._first_line_opened_by_i, self.repaired)

    def _check_bare_types(self) -> None:
        bare = next((name for name in self._first_lines if not parse_tag(name)), None)
        if bare and not (has_bare_types(self._first_lines) or has_bare_types(self._names)):
            raise self._not_a_tag(bare, self._first_lines[bare])

    def _parse(self, name: str, line: int) -> Tag:
        if not name:
            raise self._file.fault(line, "missing tag: its column is empty")
        if _MORE_THAN_A_TAG.search(name):
            cause = "holds more than a tag; give a confidence or a second tag a column of its own"
            raise self._file.fault(line, f"{shorten(name)} {cause}")
        tag = parse_tag(name) or schemes.bare_type(name)
        if tag is None:
            raise self._not_a_tag(name, line)
        return tag

    def _not_a_tag(self, name: str, line: int) -> InputError:
        cause = f"{shorten(name)} is not a tag; expected O, or a tag such as B-ORG or I-ORG"
        return self._file.fault(line, cause)

    def _name_of(self, text: str, line: int) -> str:
        if not _INTEGER.fullmatch(text):
            return "O" if text == "o" else text
        number, last = int(float(text)), len(self._names) - 1
        if 0 <= number <= last:
            return self._names[number]
        known = f"there are names for 0 to {last}" if self._names else "no label names are given"
        advice = "list them in order, as in --labels O,B-PER,I-PER"
        raise self._file.fault(line, f"the tag {number} is an integer, and {known}; {advice}")
