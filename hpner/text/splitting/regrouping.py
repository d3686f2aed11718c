"""Giving a tagged raw text back in the parts in which it came."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from hpner.text.sentences import Mention, Sentence, Source, TokenOffsets
from hpner.text.splitting.raw import whole_text
from hpner.text.tokens import mentions_between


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
        mentions += [mention.shifted(len(offsets)) for mention in sentence.mentions]
        offsets += sentence.offsets_from(shift)

    first_tokens = [_first_token(start, offsets, mentions) for start in starts]
    token_runs = pairwise([*first_tokens, len(offsets)])
    end = 0
    for part, part_start, (first, stop) in zip(parts, starts, token_runs, strict=True):
        start = max(part_start, end)
        last_token_end = offsets[stop - 1][1] if stop else 0
        end = max(part_start + len(part.text_and_offsets().text), last_token_end)
        tokens = tuple(text[a:b] for a, b in offsets[first:stop])
        within = tuple((a - start, b - start) for a, b in offsets[first:stop])
        source = Source(text[start:end], within)
        document = part.document if part.tokens else None
        yield Sentence(tokens, mentions_between(mentions, first, stop), document, source=source)


def _first_token(start: int, offsets: TokenOffsets, mentions: list[Mention]) -> int:
    """Give the first token from this character on that is not the rest of a mention."""
    token = bisect_left(offsets, (start,))
    earlier = bisect_left(mentions, token, key=lambda mention: mention.first)
    return max(token, mentions[earlier - 1].last + 1) if earlier else token
