"""Which lines of a column file hold no token: comments, and CoNLL-U's rows for several words."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from hpner.text.schemes import ROLE_LETTER, bare_type, parse_tag

KEY_VALUE_COMMENT = re.compile(r"# ?[\w.:-]+( \w+)? =(\s|$)|# id[ \t]")
RANGE_OR_EMPTY_NODE = re.compile(r"\d+(-\d+|\.(?!0+$)\d+)")  # 3.0 is 3, as pandas saves it
_OPENS_A_COMMENT = re.compile(r'"?#+[ \t]')
_PREFIXED_TAG = re.compile(rf"O|{ROLE_LETTER}(-\S+)?")


@dataclass(frozen=True)
class RowPattern:
    """What most of a file's rows look like, against which a line that starts with # is judged."""

    width: int
    has_tabs: bool
    is_numbered: bool  # by its first column, which counts each sentence's words
    last_cells: frozenset[str]

    @classmethod
    def of(cls, lines: Sequence[tuple[str, Sequence[str]]]) -> Self:
        """Find the pattern of some lines, each of which comes with its cells."""
        rows = [(line, cells) for line, cells in lines if cells and cells[0][:1] != "#"]
        widths = Counter(len(cells) for _, cells in rows)
        width = max(widths, key=widths.__getitem__, default=0)
        has_tabs = 2 * sum("\t" in line.strip() for line, _ in rows) > len(rows)
        firsts = [cells[0] for _, cells in rows if not RANGE_OR_EMPTY_NODE.fullmatch(cells[0])]
        firsts = [cell.removesuffix(".0") for cell in firsts]
        numbers = [int(cell) if cell.isdecimal() and len(cell) < 9 else -1 for cell in firsts]
        steps = [after - before for before, after in pairwise(numbers) if after not in (0, 1)]
        is_numbered = width > 2 and -1 not in numbers and 2 * steps.count(1) > len(steps)
        return cls(width, has_tabs, is_numbered, frozenset(cells[-1] for _, cells in rows))

    def is_no_word(self, cells: Sequence[str]) -> bool:
        """Say whether a numbered file's row is a range of words, as 3-4 is, or an empty node."""
        return not cells[0].isdecimal() and bool(RANGE_OR_EMPTY_NODE.fullmatch(cells[0]))

    def is_comment(self, line: str, cells: Sequence[str]) -> bool:
        """Say whether a line before a sentence is a comment. `#` with a tag is a token."""
        if not cells or not cells[0].startswith("#"):
            return False
        if self.is_numbered or KEY_VALUE_COMMENT.match(line.removeprefix('"')):
            return True
        if len(cells) < 2 or not _OPENS_A_COMMENT.match(line):
            return False
        if any(map(_PREFIXED_TAG.fullmatch, cells[1:][-2:])):
            return len(cells) > self.width + 1 and self.width > 0
        has_tabs = "\t" in line.strip()
        if len(cells) != self.width or has_tabs != self.has_tabs or " " in cells[0]:
            return len(cells) > 2 or self.has_tabs or self.width > 2
        last = cells[-1]
        is_code = last == last.upper() and last.isalnum()
        is_label = is_code or last in self.last_cells or any(map(parse_tag, cells[1:]))
        return len(cells) > 2 and not (is_label or (has_tabs and bare_type(last)))
