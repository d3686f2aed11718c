"""Sentences as HTML, with their mentions marked in the text."""

from collections.abc import Container, Iterable, Sequence
from html import escape

from hpner.figures.palette import Palette
from hpner.text.sentences import Mention, Sentence


def marked(
    sentences: Sequence[Sentence],
    palette: Palette,
    most_tokens: int | None = None,
    unpromised: Container[Mention] = (),
) -> str:
    """Mark the mentions in the text. Each token is set apart, to show how the text was split.

    A mention that crosses another's edge follows the sentence, as does an invented string.
    The `unpromised` mentions are marked as such.
    """

    def apart(text: str, type_: str, score: float | None, why: str, is_unpromised: bool) -> str:
        opening, closing = mark_tags(type_, score, palette, is_unpromised=is_unpromised)
        return f"<br><small>{why}:</small> {opening}{escape(text)}{closing}"

    paragraphs = []
    for sentence in sentences:
        words = [f"<span>{escape(token)}</span>" for token in sentence.tokens[:most_tokens]]
        nested, crossing = _nested(m for m in sentence.mentions if m.last < len(words))
        for mention in reversed(nested):  # from the inside out
            is_unpromised = mention in unpromised
            opening, closing = mark_tags(
                mention.type, mention.score, palette, is_unpromised=is_unpromised
            )
            words[mention.first] = opening + words[mention.first]
            words[mention.last] += closing
        more = " …" if len(sentence.tokens) > len(words) else ""
        for mention in crossing:
            name = " ".join(sentence.name_of(mention))
            more += apart(name, mention.type, mention.score, "overlapping", mention in unpromised)
        for invented in sentence.invented:
            more += apart(*invented, "not in the text", is_unpromised=False)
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
