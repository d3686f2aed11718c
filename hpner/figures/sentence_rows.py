"""Laying out rows of mentions under a sentence's words, as HTML tables."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import Literal, NamedTuple

from hpner.figures.palette import Palette
from hpner.text.sentences import Mention

_LINE_CHARACTERS = 145
_SCORE_CHARACTERS = 8


class Mark(NamedTuple):
    """A mention in a row. With an `action` it is a button, which assets/corrections.js obeys."""

    mention: Mention
    style: str
    note: str
    invented: str | None = None
    action: Literal["change", "accept"] | None = None
    name: str = ""  # its words, for a screen reader


class Row(NamedTuple):
    heading: str  # as HTML
    marks: list[Mark]


def tables(tokens: Sequence[str], words: list[str], rows: Sequence[Row], palette: Palette) -> str:
    """Set the rows under the `words`, which are the tokens as HTML. Invented strings follow."""
    in_text = [Row(r.heading, [m for m in r.marks if m.invented is None]) for r in rows]
    invented = [Row(r.heading, [m for m in r.marks if m.invented is not None]) for r in rows]
    lines = [_line(words, in_text, *ends, palette) for ends in _line_ends(tokens, in_text)]
    lines += [_invented_line(row, palette) for row in invented if row.marks]
    return "".join(lines)


def _line_ends(tokens: Sequence[str], rows: list[Row]) -> Iterator[tuple[int, int]]:
    """Find where each line starts and stops. None breaks inside a mention."""
    mentions = [mark.mention for row in rows for mark in row.marks]
    inside = {token for m in mentions for token in range(m.first + 1, m.last + 1)}
    least = {m.first: len(m.type) + _SCORE_CHARACTERS for m in mentions}
    start, used = 0, 0
    for left, right in pairwise(i for i in range(len(tokens) + 1) if i not in inside):
        width = max(sum(len(token) + 1 for token in tokens[left:right]), least.get(left, 0))
        if used and used + width > _LINE_CHARACTERS:
            yield start, left
            start, used = left, 0
        used += width
    yield start, len(tokens)


def _line(words: list[str], rows: list[Row], start: int, stop: int, palette: Palette) -> str:
    """Make a line's table, whose columns lie between the edges of all its mentions."""
    rows = [Row(r.heading, [m for m in r.marks if start <= m.mention.first < stop]) for r in rows]
    mentions = [mark.mention for row in rows for mark in row.marks]
    edges = sorted({start, stop, *(m.first for m in mentions), *(m.last + 1 for m in mentions)})
    column = {edge: place for place, edge in enumerate(edges)}
    text = "".join(f"<td>{' '.join(words[left:right])} </td>" for left, right in pairwise(edges))
    html = [f'<tr class="words"><th></th>{text}</tr>']
    layered = [(row.heading, _layers(row.marks)) for row in rows if mentions]
    # Where one takes several rows, a rule shows where each model's begin.
    look = ' class="layered"' if any(len(layers) > 1 for _, layers in layered) else ""
    for heading, layers in layered:
        outer, *inner = (_cells(layer, column, palette) for layer in layers)
        html.append(f'<tr{look}><th scope="row" rowspan="{len(layers)}">{heading}</th>{outer}</tr>')
        html += (f"<tr>{cells}</tr>" for cells in inner)
    return f"<table>{''.join(html)}</table>"


def _layers(marks: list[Mark]) -> list[list[Mark]]:
    """Deal marks to as few rows as keep them apart, with an outer mention above its inner ones."""
    layers: list[list[Mark]] = []
    for mark in sorted(marks, key=lambda mark: (mark.mention.first, -mark.mention.last)):
        free = next((each for each in layers if each[-1].mention.last < mark.mention.first), None)
        if free:
            free.append(mark)
        else:
            layers.append([mark])
    return layers or [[]]


def _cells(marks: list[Mark], column: dict[int, int], palette: Palette) -> str:
    """Fill a row with marks that do not overlap. `column` gives the one that starts at a token."""
    cells, filled = [], 0
    for mark in marks:
        left, right = column[mark.mention.first], column[mark.mention.last + 1]
        cells.append("<td></td>" * (left - filled))
        cells.append(f'<td colspan="{right - left}">{_label(mark, palette)}</td>')
        filled = right
    return "".join(cells) + "<td></td>" * (len(column) - 1 - filled)


def _invented_line(row: Row, palette: Palette) -> str:
    labels = " ".join(_label(mark, palette) for mark in row.marks)
    cells = f'<th scope="row">{row.heading}</th><td><small>not in the text:</small> {labels}</td>'
    return f'<table class="invented"><tr>{cells}</tr></table>'


def _label(mark: Mark, palette: Palette) -> str:
    mention = mark.mention
    type_ = escape(mention.type)
    string = "" if mark.invented is None else f"“{escape(mark.invented)}” "
    score = "" if mention.score is None else f" {mention.score:.3f}"
    note = mark.note if mention.score is None else f"{mark.note}, score {mention.score:g}"
    look = f'class="hpner-type {mark.style}" style="--type:{palette.of_type(mention.type)}"'
    if not mark.action:
        return f'<span {look} title="{note}">{string}{type_}{score}</span>'
    place = f'data-first="{mention.first}" data-last="{mention.last}" data-type="{type_}"'
    spoken = f"{mark.action.capitalize()} {escape(mark.name)} {type_}{score}"
    button = f'data-action="{mark.action}" {place} aria-label="{spoken}"'
    return f'<button {look} title="{note}" {button}>{type_}{score}</button>'
