"""A text with mentions given by their offsets, turned into sentences of tokens."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from hpner.corpus.reading.gold_tokens import Split, gold_tokens
from hpner.system.errors import InputError
from hpner.text.sentences import NEW_TEXT, Mention, Sentence, Source, Span, shared_offsets


def sentences_with(
    text: str,
    spans: Sequence[Span],
    document: int | None,
    given: Split | None = None,
    line: int | None = None,
) -> list[Sentence]:
    """Split a text so that a span's edge always parts tokens, and no sentence ends inside a span.

    The spans must be trimmed, and in order. `given` is the text's own tokens, if it has any.
    Each sentence has the `line` of its record or, with none, the text's line on which it starts.
    """
    starts, ends, firsts = _parted_at_edges(given or gold_tokens(text), spans)
    runs = [_run_of_tokens(starts, span) for span in spans]
    if len(firsts) > 1:
        inside = {token for first, stop in runs for token in range(first + 1, stop)}
        firsts = [first for first in firsts if first not in inside]

    sentences: list[Sentence] = []
    own_line, last_start, last_end = 1, 0, 0
    next_span = 0
    for first, stop in pairwise([*firsts, len(starts)]):
        mentions = []
        while next_span < len(spans) and runs[next_span][0] < stop:
            (low, high), span = runs[next_span], spans[next_span]
            mentions.append(Mention(low - first, high - first - 1, span.type, span.score))
            next_span += 1
        start, end = starts[first], ends[stop - 1]
        own_line += text.count("\n", last_start, start)
        own_text = text[start:end]
        lefts, rights = starts[first:stop], ends[first:stop]
        if start:
            lefts, rights = [at - start for at in lefts], [at - start for at in rights]
        offsets = shared_offsets(lefts, rights)
        words = tuple([sys.intern(own_text[left:right]) for left, right in offsets])
        before = ("" if sentences else NEW_TEXT) + text[last_end:start]
        source = Source(own_text, offsets, None if given else before)
        sentences.append(Sentence(words, tuple(mentions), document, line or own_line, source))
        last_start, last_end = start, end
    return sentences


def _parted_at_edges(split: Split, spans: Sequence[Span]) -> Split:
    """Part each token in which a span starts or ends."""
    starts, ends, firsts = split
    cuts = set()
    for span in spans:
        for edge in (span.start, span.end):
            token = bisect_right(ends, edge)
            if token < len(starts) and starts[token] < edge:
                cuts.add(edge)
    if not cuts:
        return split
    new_starts = sorted([*starts, *cuts])
    new_firsts = [bisect_left(new_starts, starts[first]) for first in firsts]
    return Split(new_starts, sorted([*ends, *cuts]), new_firsts)


def _run_of_tokens(starts: Sequence[int], span: Span) -> tuple[int, int]:
    first, stop = bisect_left(starts, span.start), bisect_left(starts, span.end)
    if first == stop:
        raise InputError(f"the span {span.start} to {span.end} holds none of the tokens")
    return first, stop
