"""Sentences as HTML, with their mentions marked in the text or set in rows under it."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from hpner.evaluation.measures.findings import Kind
from hpner.evaluation.measures.search import Hits
from hpner.evaluation.outcome import Outcome
from hpner.figures.palette import Palette
from hpner.figures.render import model_name
from hpner.text.sentences import Mention, Sentence

_LINE_CHARACTERS = 145
_SCORE_CHARACTERS = 8


class _Mark(NamedTuple):
    mention: Mention
    style: str
    note: str


class _Row(NamedTuple):
    heading: str
    marks: list[_Mark]


def marked(sentences: Sequence[Sentence], palette: Palette, most_tokens: int | None = None) -> str:
    """Mark the mentions in the text. Each token is set apart, to show how the text was split."""
    paragraphs = []
    for sentence in sentences:
        words = [f"<span>{escape(token)}</span>" for token in sentence.tokens[:most_tokens]]
        for mention in sentence.mentions:
            if mention.last < len(words):
                opening, closing = mark_tags(mention.type, mention.score, palette)
                words[mention.first] = opening + words[mention.first]
                words[mention.last] += closing
        more = " …" if len(sentence.tokens) > len(words) else ""
        line = f"<small>line {sentence.line:,}</small> " if sentence.line else ""
        paragraphs.append(f"<p>{line}{' '.join(words)}{more}</p>")
    return f'<div class="hpner-preview">{"".join(paragraphs)}</div>'


def mark_tags(type_: str, score: float | None, palette: Palette) -> tuple[str, str]:
    """Give the HTML that goes before and after a mention's words."""
    label = escape(type_) if score is None else f"{escape(type_)} {score:.2f}"
    opening = f'<mark class="hpner-type" style="--type:{palette.of_type(type_)}">'
    return opening, f" <small>{label}</small></mark>"


def in_rows(index: int, outcomes: Sequence[Outcome], hits: Hits, palette: Palette) -> str:
    """Set the gold and each model's mentions under a sentence, with the search's hits in bold."""
    sentence = outcomes[0].split.sentences[index]
    rows = [_Row("gold", [_Mark(mention, "gold", "gold") for mention in sentence.mentions])]
    rows += [_Row(model_name(o.name, palette), _marks(o, index)) for o in outcomes]
    words = [escape(token) for token in sentence.tokens]
    models_by_hit: dict[str, list[str]] = {}
    for outcome, matched in zip(outcomes, hits.matched, strict=True):
        here = matched.where(matched.sentence == index)
        for first, length, kind in zip(here.first, here.length, here.kind, strict=True):
            tokens = sentence.tokens[first : first + length]
            words[first : first + length] = [f"<b>{escape(token)}</b>" for token in tokens]
            hit = f"“{' '.join(tokens)}” {Kind(kind).label}"
            models_by_hit.setdefault(hit, []).append(outcome.name)
    lines = (_line(words, rows, *ends, palette) for ends in _line_ends(sentence.tokens, rows))
    heading = [f"Sentence {index + 1:,}, line {sentence.line:,}"]
    for hit, names in models_by_hit.items():
        heading.append(f"{hit} ({', '.join(dict.fromkeys(names))})")
    header = "".join(f"<span>{escape(part)}</span>" for part in heading)
    return f'<article class="hpner-sentence"><header>{header}</header>{"".join(lines)}</article>'


def _marks(outcome: Outcome, index: int) -> list[_Mark]:
    """Mark every decoded mention of a sentence, since one under its threshold explains a miss."""
    marks = []
    for row in outcome.decoded.mentions.rows_in(index):
        mention = outcome.decoded.mentions.mention(row)
        kind = Kind(outcome.decoded.findings.kind[row])
        if (mention.score or 0) < outcome.thresholds.get(mention.type, 0.0):
            marks.append(_Mark(mention, "dropped", f"under the threshold; {kind.label} if kept"))
        else:
            marks.append(_Mark(mention, "right" if kind == Kind.CORRECT else "wrong", kind.label))
    return marks


def _line_ends(tokens: Sequence[str], rows: list[_Row]) -> Iterator[tuple[int, int]]:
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


def _line(words: list[str], rows: list[_Row], start: int, stop: int, palette: Palette) -> str:
    """Make a line's table, whose columns lie between the edges of all its mentions."""
    rows = [_Row(r.heading, [m for m in r.marks if start <= m.mention.first < stop]) for r in rows]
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
