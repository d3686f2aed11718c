"""Mentions given as offsets into raw text, turned into sentences of tokens."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from hpner.corpus.reading.gold_tokens import TokenOffsets, gold_tokens
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError
from hpner.text.sentences import NEW_TEXT, Mention, Sentence, Source, Span


def flat(intake: SourceFile, spans: Iterable[Span]) -> list[Span]:
    """In text order, each once, and with no overlaps. Of equals, the one written first stays."""
    distinct = list({(span.start, span.end, span.type): span for span in spans}.values())
    ordered = sorted(distinct, key=lambda span: (span.start, span.end))
    intake.check_limits(next((span.line for span in ordered), None), 0, (s.type for s in ordered))
    clash = next(((a, b) for a, b in pairwise(ordered) if b.start < a.end), None)
    if clash is None:
        return ordered
    if intake.options.overlaps is None:
        spans_at = " and ".join(f"{span.type} at {span.start} to {span.end}" for span in clash)
        advice = "say which to keep with --overlaps longest or --overlaps shortest"
        raise intake.fault(max(s.line for s in clash), f"overlapping spans: {spans_at}; {advice}")
    longest_first = intake.options.overlaps == "longest"
    kept: list[Span] = []
    for span in sorted(distinct, key=lambda span: span.end - span.start, reverse=longest_first):
        place = bisect_right(kept, span.start, key=lambda other: other.end)
        if place < len(kept) and kept[place].start < span.end:
            intake.note("overlapping mentions, left out", span.line)
        else:
            kept.insert(place, span)
    return kept


def sentences_with(
    text: str,
    spans: Sequence[Span],
    document: int | None,
    given: Sequence[TokenOffsets] | None = None,
) -> list[Sentence]:
    """A span's edge always splits a token, and no sentence ends inside a span.

    The spans are trimmed and flat. `given` is each sentence's tokens, where the file has them.
    """
    edges = sorted({edge for span in spans for edge in (span.start, span.end)})
    tokens: list[tuple[int, int]] = []
    firsts = set()
    for sentence in filter(None, given or gold_tokens(text)):
        firsts.add(len(tokens))
        for start, end in sentence:
            inner = edges[bisect_right(edges, start) : bisect_left(edges, end)]
            tokens += pairwise([start, *inner, end]) if inner else [(start, end)]

    starts = [start for start, _ in tokens]
    runs = [(bisect_left(starts, s.start), bisect_left(starts, s.end), s) for s in spans]
    if lost := next((span for first, stop, span in runs if first == stop), None):
        raise InputError(f"the span {lost.start} to {lost.end} holds none of the tokens")
    firsts -= {token for first, stop, _ in runs for token in range(first + 1, stop)}
    sentences: list[Sentence] = []
    line, counted, end = 1, 0, 0
    for first, stop in pairwise([*sorted(firsts), len(tokens)]):
        before = ("" if sentences else NEW_TEXT) + text[end : starts[first]]
        start, end = starts[first], tokens[stop - 1][1]
        line, counted = line + text.count("\n", counted, start), start
        own = runs[bisect_left(runs, (first,)) : bisect_left(runs, (stop,))]
        mentions = tuple(Mention(a - first, b - 1 - first, s.type, s.score) for a, b, s in own)
        words = tuple([sys.intern(text[a:b]) for a, b in tokens[first:stop]])
        offsets = tuple([(a - start, b - start) for a, b in tokens[first:stop]])
        source = Source(text[start:end], offsets, None if given else before)
        sentences.append(Sentence(words, mentions, document, line, source))
    return sentences
