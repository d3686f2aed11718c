"""Which columns of a column file hold the token, the tag, the part of speech and the chunk."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hpner.corpus.schemes import Tag, parse_tag
from hpner.errors import InputError, shorten

_BARE_TYPE = re.compile(r"[^\W\d_][\w.-]*\w")
_CODE = re.compile(r"[A-Z$]{1,5}|[\W\d_]+")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Layout:
    """`tag` is None in a file of tokens alone. `bare_types` is for tags such as `PER`."""

    path: Path
    width: int
    token: int
    tag: int | None
    bare_types: bool
    pos: int | None = None
    chunk: int | None = None

    def read(self, row: Row) -> tuple[str, Tag]:
        if len(row.cells) != self.width:
            raise InputError.at(self.path, row.line, self._width_fault(row))
        token = row.cells[self.token]
        if not token:
            raise InputError.at(self.path, row.line, "the token column is empty")
        if self.tag is None:
            return token, Tag("O", "")
        text = row.cells[self.tag]
        if tag := parse_tag(text):
            return token, tag
        if self.bare_types and _BARE_TYPE.fullmatch(text):
            return token, Tag("I", text)
        if text.isdigit():
            cause = f"the tag {text} is an integer with no label name; write tags such as B-ORG"
        else:
            cause = f"{shorten(text)} is not a tag; expected O, or a tag such as B-ORG or I-ORG"
        raise InputError.at(self.path, row.line, cause)

    def _width_fault(self, row: Row) -> str:
        found = f"{shorten(' '.join(row.cells))} has {len(row.cells)}"
        if len(row.cells) > self.width:
            return f"too many columns: {found} where other rows have {self.width}"
        has_tag = len(row.cells) > 1 and parse_tag(row.cells[-1])
        missing = "missing column" if has_tag else "missing tag column"
        return f"{missing}: {found} of the {self.width} columns of other rows"


def find_layout(path: Path, sentences: Sequence[Sequence[Row]], *, need_labels: bool) -> Layout:
    """Go by what most rows hold, so that one bad row is reported and changes nothing else."""
    widths = Counter(len(row.cells) for rows in sentences for row in rows)
    width = max(widths, key=lambda count: (widths[count], count))
    regular = [row for rows in sentences for row in rows if len(row.cells) == width]
    if width == 1:
        return Layout(path, width, token=0, tag=None, bare_types=False)

    token = 1 if width > 2 and _is_numbered(sentences) else 0
    columns = {c: Counter(row.cells[c] for row in regular) for c in range(token + 1, width)}
    tagged = [c for c, cells in columns.items() if _holds_tags(cells)]
    # Codes, such as parts of speech, are passed over. Prose must not be cut to its first words.
    holds_codes = width - token == 2 and _holds_codes(columns[width - 1])
    if not need_labels and (tagged or holds_codes):
        return Layout(path, width, token, None, False, *_grammar(columns, tagged))
    if token == 1 and len(tagged) > 1:
        # Numbered files put nested mentions last (GermEval), where others put the only ones.
        numbers = " and ".join(str(column + 1) for column in tagged)
        raise InputError.at(path, regular[0].line, f"columns {numbers} both hold tags; keep one")
    if not tagged and _holds_tags(Counter(row.cells[0] for row in regular)) and len(regular) > 3:
        raise InputError.at(path, regular[0].line, "the tags come first; put the token first")
    tag = tagged[-1] if tagged else width - 1
    parsed = {text for text in columns[tag] if parse_tag(text)}
    before = {column: cells for column, cells in columns.items() if column < tag}
    return Layout(path, width, token, tag, parsed == {"O"}, *_grammar(before, tagged))


def _grammar(
    columns: Mapping[int, Counter[str]], tagged: Sequence[int]
) -> tuple[int | None, int | None]:
    """Parts of speech stand just before the first tags, and chunk tags are those that hold NP."""
    pos = max((c for c in columns if c < min(tagged, default=math.inf)), default=None)
    if pos is not None and not any(map(str.isalpha, "".join(columns[pos]))):
        pos = None  # offsets, confidences or placeholders
    chunks = (c for c in tagged if c in columns and columns[c].keys() & {"B-NP", "I-NP"})
    return pos, next(chunks, None)


def _holds_tags(cells: Counter[str]) -> bool:
    return 2 * sum(count for text, count in cells.items() if parse_tag(text)) > cells.total()


def _holds_codes(cells: Counter[str]) -> bool:
    return all(map(_CODE.fullmatch, cells)) or 3 * len(cells) <= cells.total()


def _is_numbered(sentences: Sequence[Sequence[Row]]) -> bool:
    rows = [row for sentence in sentences for row in sentence]
    return len(rows) > 1 and sum(row.cells[0].isdecimal() for row in rows) > 0.9 * len(rows)
