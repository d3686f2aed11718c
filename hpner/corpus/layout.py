"""Which columns of a table of tokens hold what: by their headings, or else by their content."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from hpner.corpus.headings import named
from hpner.corpus.intake import Intake
from hpner.corpus.rows import Row
from hpner.corpus.schemes import parse_tag

_CODE = re.compile(r"[A-Z$]{1,5}|[\W\d_]+")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)? ?%?", re.IGNORECASE)

Columns = Mapping[int, Counter[str]]


@dataclass(frozen=True)
class Layout:
    """`tag` is None where only the tokens count. `bare_types` is for tags such as `PER`.

    A sentence ends where its `sentence` id changes, or where its tokens' `number` starts again.
    """

    width: int
    token: int
    tag: int | None = None
    bare_types: bool = False
    pos: int | None = None
    chunk: int | None = None
    score: int | None = None
    sentence: int | None = None
    document: int | None = None
    number: int | None = None


def find_layout(intake: Intake, heading: Row | None, sample: Sequence[Row]) -> Layout:
    """Go by what most rows hold, so that one bad row is reported and changes nothing else."""
    names, widths = heading.cells if heading else [], Counter(len(row.cells) for row in sample)
    width = len(names) or max(widths, key=lambda count: (widths[count], count))
    rows = [
        r.cells + [""] * (width - len(r.cells)) for r in sample if names or len(r.cells) == width
    ]
    first = [cells[0] for cells in rows]
    is_id, is_number = width > 2 and _repeats(first), width > 2 and _counts(first)
    token = next(iter(named("token", names)), int(is_id or is_number))
    columns = {c: Counter(cells[c] for cells in rows) for c in range(width) if c != token}
    places = {
        k: next(iter(named(k, names)), None) for k in ("sentence", "document", "pos", "chunk")
    }
    if token and places["sentence"] is None and places["document"] != 0:
        places |= {"sentence": 0} if is_id else {"number": 0} if is_number else {}
    if (column := places["sentence"]) is not None and set(columns.get(column, ())) <= {""}:
        places["sentence"] = None
    if not names:
        columns = {column: cells for column, cells in columns.items() if column > token}
    layout = Layout(width, token, None, False, **places)
    tagged = [column for column, cells in columns.items() if _holds_tags(cells)]
    if width == 1 or (intake.role == "text" and (names or tagged or _holds_codes(columns))):
        return layout if names else replace(layout, **_grammar(columns, tagged))
    if not tagged and not names and _holds_tags(Counter(first)) and len(rows) > 3:
        raise intake.fault(sample[0].line, "the tags come first; put the token first")

    tag = _tag_column(intake, sample[0].line, names, columns, tagged, is_number)
    parsed = {text for text in columns[tag] if parse_tag(text)}
    scores = [*named("score", names), *[tag + 1] * (not names and tag + 1 < width)]
    has_scores = intake.role == "predictions" and scores and _holds_numbers(columns[scores[0]])
    layout = replace(
        layout, tag=tag, bare_types=parsed == {"O"}, score=scores[0] if has_scores else None
    )
    before = {column: cells for column, cells in columns.items() if column < tag}
    return layout if names else replace(layout, **_grammar(before, tagged))


def number_in(cell: str) -> float | None:
    """With a decimal point or comma, or in percent."""
    if not _NUMBER.fullmatch(cell):
        return None
    return float(cell.replace(",", ".").rstrip(" %")) / (100 if cell.endswith("%") else 1)


def _tag_column(
    intake: Intake,
    line: int,
    names: list[str],
    columns: Columns,
    tagged: list[int],
    is_numbered: bool,
) -> int:
    if (asked := intake.options.tag_column) is not None:
        if asked - 1 not in columns:
            raise intake.fault(line, f"--tag-column names {asked}, which is no column of tags here")
        return asked - 1
    kinds = ("predicted", "tag") if intake.role == "predictions" else ("gold", "tag", "predicted")
    by_name = [column for kind in kinds for column in named(kind, names)]
    if by_name:
        return next((column for column in by_name if column in tagged), by_name[0])
    if not tagged:
        return max(columns)
    types = {c: {tag.type for tag in map(parse_tag, columns[c]) if tag} - {""} for c in tagged}
    last = tagged[-1]
    # Chunks share no type with mentions. Numbered files put nested mentions last (GermEval).
    alike = [c for c in tagged[:-1] if types[c] & types[last] or not (types[c] and types[last])]
    alike = [c for c in alike if types[c] and "NP" not in types[c]]
    if not alike or (intake.role == "predictions" and not is_numbered):
        return last
    if intake.role == "reference" and not is_numbered:
        return alike[-1]  # conlleval's layout
    both = f"columns {alike[-1] + 1} and {last + 1} both hold tags"
    raise intake.fault(line, f"{both}; choose one, as in --tag-column {alike[-1] + 1}")


def _grammar(columns: Columns, tagged: Sequence[int]) -> dict[str, Any]:
    """Parts of speech stand just before the first tags, and chunk tags are those that hold NP."""
    pos = max((c for c in columns if c < min(tagged, default=math.inf)), default=None)
    if pos is not None and not any(map(str.isalpha, "".join(columns[pos]))):
        pos = None  # offsets, confidences or placeholders
    chunks = (c for c in tagged if c in columns and columns[c].keys() & {"B-NP", "I-NP"})
    return {"pos": pos, "chunk": next(chunks, None)}


def _holds_tags(cells: Counter[str]) -> bool:
    return 2 * sum(count for text, count in cells.items() if parse_tag(text)) > cells.total()


def _holds_numbers(cells: Counter[str]) -> bool:
    numbers = sum(count for text, count in cells.items() if number_in(text) is not None)
    return 2 * numbers > cells.total() - cells[""]


def _holds_codes(columns: Columns) -> bool:
    """Such as parts of speech, after the token. Prose must not be cut to its first words."""
    cells = next(iter(columns.values()))
    is_closed = all(map(_CODE.fullmatch, cells)) or 3 * len(cells) <= cells.total()
    return len(columns) == 1 and is_closed


def _repeats(cells: Sequence[str]) -> bool:
    """As a sentence's id does, whether it is on every row or on the first alone."""
    repeats = sum(cell in ("", above) for above, cell in pairwise(cells))
    return 2 * repeats > len(cells) and any(map(str.isdigit, "".join(cells[:50])))


def _counts(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and sum(map(str.isdecimal, cells)) > 0.9 * len(cells)
