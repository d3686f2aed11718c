"""Giving a tagged raw text back in the parts in which it came."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from hpner.text.sentences import Mention, Sentence, Source
from hpner.text.splitting.raw import whole_text


def regrouped(
    tagged: Sequence[tuple[int, Sentence]], parts: Sequence[Sentence]
) -> Iterator[Sentence]:
    """Give each of `parts` the model's tokens and mentions in place of its own.

    `tagged` are the model's sentences, with their starts in the parts' whole text. Where one of
    its tokens or mentions runs into the next part, the edge between the two moves past it.
    """
    text, starts = whole_text(parts)
    offsets: list[tuple[int, int]] = []
    mentions: list[Mention] = []
    for shift, sentence in tagged:
        mentions += _shifted(sentence.mentions, len(offsets))
        offsets += [(shift + a, shift + b) for a, b in sentence.text_and_offsets().offsets]

    firsts = [_first_token(start, offsets, mentions) for start in starts]
    reached = 0
    for part, start, (first, stop) in zip(
        parts, starts, pairwise([*firsts, len(offsets)]), strict=True
    ):
        end = max(start + len(part.text_and_offsets().text), offsets[stop - 1][1] if stop else 0)
        start = max(start, reached)
        reached = end
        own = tuple((a - start, b - start) for a, b in offsets[first:stop])
        low, high = (bisect_left(mentions, edge, key=_first) for edge in (first, stop))
        yield Sentence(
            tuple(text[a:b] for a, b in offsets[first:stop]),
            tuple(_shifted(mentions[low:high], -first)),
            part.document if part.tokens else None,
            source=Source(text[start:end], own),
        )


def _first_token(start: int, offsets: Sequence[tuple[int, int]], mentions: list[Mention]) -> int:
    """Give the first token from this character on that is not the rest of a mention."""
    token = bisect_left(offsets, (start,))
    earlier = bisect_right(mentions, token - 1, key=_first)
    return max(token, mentions[earlier - 1].last + 1) if earlier else token


def _first(mention: Mention) -> int:
    return mention.first


def _shifted(mentions: Sequence[Mention], tokens: int) -> Sequence[Mention]:
    if not tokens:
        return mentions
    return [replace(m, first=m.first + tokens, last=m.last + tokens) for m in mentions]
