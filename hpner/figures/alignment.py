"""A sentence as HTML, with the gold and each model's mentions in rows under its words."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from hpner.evaluation.measures.findings import Kind
from hpner.evaluation.measures.search import Hits
from hpner.evaluation.outcome import Outcome
from hpner.figures.palette import Palette
from hpner.figures.render import model_name
from hpner.text.sentences import Mention

_LINE_CHARACTERS = 145
_SCORE_CHARACTERS = 8


class _Mark(NamedTuple):
    mention: Mention
    style: str
    note: str


class _Row(NamedTuple):
    heading: str
    marks: list[_Mark]


def sentence_html(index: int, outcomes: Sequence[Outcome], hits: Hits, palette: Palette) -> str:
    sentence = outcomes[0].split.sentences[index]
    rows = [_Row("gold", [_Mark(mention, "gold", "gold") for mention in sentence.mentions])]
    rows += [_Row(model_name(o.name, palette), _marks(o, index)) for o in outcomes]
    matched: set[int] = set()
    reasons: dict[tuple[str, str], list[str]] = {}
    for outcome, found in zip(outcomes, hits.matched, strict=True):
        here = found.where(found.sentence == index)
        for first, length, kind in zip(here.first, here.length, here.kind, strict=True):
            matched.update(range(first, first + length))
            words = " ".join(sentence.tokens[first : first + length])
            reasons.setdefault((words, Kind(kind).label), []).append(outcome.name)
    words_html = [
        f"<b>{escape(token)}</b>" if position in matched else escape(token)
        for position, token in enumerate(sentence.tokens)
    ]
    lines = (_line(words_html, rows, *ends, palette) for ends in _lines(sentence.tokens, rows))
    heading = [f"Sentence {index + 1:,}, line {sentence.line:,}"]
    heading += [
        f"“{w}” {kind} ({', '.join(dict.fromkeys(names))})" for (w, kind), names in reasons.items()
    ]
    header = "".join(f"<span>{escape(part)}</span>" for part in heading)
    return f'<article class="hpner-sentence"><header>{header}</header>{"".join(lines)}</article>'


def _marks(outcome: Outcome, index: int) -> list[_Mark]:
    """Every decoded mention, since one under its threshold explains a miss."""
    mentions, marks = outcome.decoded.mentions, []
    for row in mentions.rows_in(index):
        mention, kind = mentions.mention(row), Kind(outcome.decoded.findings.kind[row])
        if (mention.score or 0) < outcome.thresholds.get(mention.type, 0.0):
            marks.append(_Mark(mention, "dropped", f"under the threshold; {kind.label} if kept"))
        else:
            marks.append(_Mark(mention, "right" if kind == Kind.CORRECT else "wrong", kind.label))
    return marks


def _lines(tokens: Sequence[str], rows: list[_Row]) -> Iterator[tuple[int, int]]:
    """Where each line starts and stops. None breaks inside a mention."""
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


def _line(words: list[str], rows: list[_Row], start: int, stop: int, palette: Palette) -> str:
    """A table whose columns lie between the edges of all the line's mentions."""
    rows = [_Row(h, [m for m in marks if start <= m.mention.first < stop]) for h, marks in rows]
    mentions = [mark.mention for row in rows for mark in row.marks]
    edges = sorted({start, stop, *(m.first for m in mentions), *(m.last + 1 for m in mentions)})
    column = {edge: place for place, edge in enumerate(edges)}
    text = "".join(f"<td>{' '.join(words[left:right])} </td>" for left, right in pairwise(edges))
    html = [f'<tr class="words"><th></th>{text}</tr>']
    for heading, marks in rows if mentions else []:
        cells, filled = [], 0
        for mark in marks:
            left, right = column[mark.mention.first], column[mark.mention.last + 1]
            cells.append("<td></td>" * (left - filled) + _cell(mark, right - left, palette))
            filled = right
        cells.append("<td></td>" * (len(edges) - 1 - filled))
        html.append(f'<tr><th scope="row">{heading}</th>{"".join(cells)}</tr>')
    return f"<table>{''.join(html)}</table>"


def _cell(mark: _Mark, columns: int, palette: Palette) -> str:
    mention = mark.mention
    score = "" if mention.score is None else f" {mention.score:.3f}"
    note = mark.note if mention.score is None else f"{mark.note}, score {mention.score:g}"
    return (
        f'<td colspan="{columns}"><span class="hpner-type {mark.style}" title="{note}" '
        f'style="--type:{palette.of_type(mention.type)}">{escape(mention.type)}{score}</span></td>'
    )
