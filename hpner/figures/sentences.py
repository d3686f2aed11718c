"""Sentences as HTML, with their mentions marked in the text or set in rows under it."""

from collections.abc import Container, Iterable, Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from hpner.evaluation.measures.findings import Kind
from hpner.evaluation.measures.search import Hits
from hpner.evaluation.measures.word_search import tokens_with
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
    invented: str | None = None


class _Row(NamedTuple):
    heading: str
    marks: list[_Mark]


def marked(
    sentences: Sequence[Sentence],
    palette: Palette,
    most_tokens: int | None = None,
    unpromised: Container[str] = (),
) -> str:
    """Mark the mentions in the text. Each token is set apart, to show how the text was split.

    A mention that crosses another's edge follows the sentence, as does an invented string.
    Mentions of the `unpromised` types are marked as such.
    """

    def apart(text: str, type_: str, score: float | None, why: str) -> str:
        opening, closing = mark_tags(type_, score, palette, is_unpromised=type_ in unpromised)
        return f"<br><small>{why}:</small> {opening}{escape(text)}{closing}"

    paragraphs = []
    for sentence in sentences:
        words = [f"<span>{escape(token)}</span>" for token in sentence.tokens[:most_tokens]]
        nested, crossing = _nested(m for m in sentence.mentions if m.last < len(words))
        for mention in reversed(nested):  # from the inside out
            is_unpromised = mention.type in unpromised
            opening, closing = mark_tags(
                mention.type, mention.score, palette, is_unpromised=is_unpromised
            )
            words[mention.first] = opening + words[mention.first]
            words[mention.last] += closing
        more = " …" if len(sentence.tokens) > len(words) else ""
        for mention in crossing:
            name = " ".join(sentence.name_of(mention))
            more += apart(name, mention.type, mention.score, "overlapping")
        for invented in sentence.invented:
            more += apart(*invented, "not in the text")
        line = f"<small>line {sentence.line:,}</small> " if sentence.line else ""
        paragraphs.append(f"<p>{line}{' '.join(words)}{more}</p>")
    return f'<div class="hpner-preview">{"".join(paragraphs)}</div>'


def _nested(mentions: Iterable[Mention]) -> tuple[list[Mention], list[Mention]]:
    """Give the mentions that nest, the outer first, and those that cross the end of one of them."""
    nested, crossing = [], []
    open_ends: list[int] = []
    for mention in sorted(mentions, key=lambda mention: (mention.first, -mention.last)):
        while open_ends and open_ends[-1] < mention.first:
            open_ends.pop()
        if open_ends and open_ends[-1] < mention.last:
            crossing.append(mention)
        else:
            nested.append(mention)
            open_ends.append(mention.last)
    return nested, crossing


def mark_tags(
    type_: str, score: float | None, palette: Palette, *, is_unpromised: bool = False
) -> tuple[str, str]:
    """Give the HTML that goes before and after a mention's words."""
    label = escape(type_) if score is None else f"{escape(type_)} {score:.2f}"
    look = (
        'class="hpner-type unpromised" title="No promise"'
        if is_unpromised
        else 'class="hpner-type"'
    )
    opening = f'<mark {look} style="--type:{palette.of_type(type_)}">'
    return opening, f" <small>{label}</small></mark>"


def in_rows(index: int, outcomes: Sequence[Outcome], hits: Hits, palette: Palette) -> str:
    """Set the gold and each model's mentions under a sentence, with the search's hits in bold."""
    sentences = outcomes[0].split.sentences
    sentence = sentences[index]
    rows = [_Row("gold", [_Mark(mention, "gold", "gold") for mention in sentence.mentions])]
    invented = []
    for outcome in outcomes:
        name, marks = model_name(outcome.name, palette), _marks(outcome, index)
        rows.append(_Row(name, [mark for mark in marks if mark.invented is None]))
        invented.append(_Row(name, [mark for mark in marks if mark.invented is not None]))
    in_hits: set[int] = set()
    models_by_hit: dict[str, list[str]] = {}
    for outcome, matched in zip(outcomes, hits.matched, strict=True):
        here = matched.where(matched.sentence == index)
        for first, tokens, kind in zip(here.first, here.names(sentences), here.kind, strict=True):
            if kind != Kind.INVENTED:
                in_hits.update(range(first, first + len(tokens)))
            hit = f"“{' '.join(tokens)}” {Kind(kind).label}"
            models_by_hit.setdefault(hit, []).append(outcome.name)
    words = _words(sentence, in_hits, tokens_with(sentence, hits.words))
    lines = [_line(words, rows, *ends, palette) for ends in _line_ends(sentence.tokens, rows)]
    lines += [_invented_line(row, palette) for row in invented if row.marks]
    heading = [f"Sentence {index + 1:,}, line {sentence.line:,}"]
    for hit, names in models_by_hit.items():
        heading.append(f"{hit} ({', '.join(dict.fromkeys(names))})")
    header = "".join(f"<span>{escape(part)}</span>" for part in heading)
    return f'<article class="hpner-sentence"><header>{header}</header>{"".join(lines)}</article>'


def _words(sentence: Sentence, in_hits: set[int], searched: set[int]) -> list[str]:
    """Give each token's HTML: bold in a mention that matched, and marked if it was searched for."""
    words = [escape(token) for token in sentence.tokens]
    for token in in_hits:
        words[token] = f"<b>{words[token]}</b>"
    for token in searched:
        words[token] = f"<mark>{words[token]}</mark>"
    return words


def _marks(outcome: Outcome, index: int) -> list[_Mark]:
    """Mark every decoded mention of a sentence, since one under its threshold explains a miss."""
    marks = []
    mentions = outcome.decoded.mentions
    for row in mentions.rows_in(index):
        mention = mentions.mention(row)
        kind = Kind(outcome.decoded.findings.kind[row])
        style, note = "right" if kind == Kind.CORRECT else "wrong", kind.label
        if (mention.score or 0) < outcome.thresholds.get(mention.type, 0.0):
            style, note = "dropped", f"under the threshold; {kind.label} if kept"
        invented = mentions.strings[row] if kind == Kind.INVENTED else None
        marks.append(_Mark(mention, style, note, invented))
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
    layered = [(row.heading, _layers(row.marks)) for row in rows if mentions]
    # Where one takes several rows, a rule shows where each model's begin.
    look = ' class="layered"' if any(len(layers) > 1 for _, layers in layered) else ""
    for heading, layers in layered:
        outer, *inner = (_cells(layer, column, palette) for layer in layers)
        html.append(f'<tr{look}><th scope="row" rowspan="{len(layers)}">{heading}</th>{outer}</tr>')
        html += (f"<tr>{cells}</tr>" for cells in inner)
    return f"<table>{''.join(html)}</table>"


def _layers(marks: list[_Mark]) -> list[list[_Mark]]:
    """Deal marks to as few rows as keep them apart, with an outer mention above its inner ones."""
    layers: list[list[_Mark]] = []
    for mark in sorted(marks, key=lambda mark: (mark.mention.first, -mark.mention.last)):
        free = next((each for each in layers if each[-1].mention.last < mark.mention.first), None)
        if free:
            free.append(mark)
        else:
            layers.append([mark])
    return layers or [[]]


def _cells(marks: list[_Mark], column: dict[int, int], palette: Palette) -> str:
    """Fill a row with marks that do not overlap. `column` gives the one that starts at a token."""
    cells, filled = [], 0
    for mark in marks:
        left, right = column[mark.mention.first], column[mark.mention.last + 1]
        cells.append("<td></td>" * (left - filled))
        cells.append(f'<td colspan="{right - left}">{_label(mark, palette)}</td>')
        filled = right
    return "".join(cells) + "<td></td>" * (len(column) - 1 - filled)


def _invented_line(row: _Row, palette: Palette) -> str:
    labels = " ".join(_label(mark, palette) for mark in row.marks)
    cells = f'<th scope="row">{row.heading}</th><td><small>not in the text:</small> {labels}</td>'
    return f'<table class="invented"><tr>{cells}</tr></table>'


def _label(mark: _Mark, palette: Palette) -> str:
    mention = mark.mention
    string = "" if mark.invented is None else f"“{escape(mark.invented)}” "
    score = "" if mention.score is None else f" {mention.score:.3f}"
    note = mark.note if mention.score is None else f"{mark.note}, score {mention.score:g}"
    look = f'class="hpner-type {mark.style}" style="--type:{palette.of_type(mention.type)}"'
    return f'<span {look} title="{note}">{string}{escape(mention.type)}{score}</span>'
