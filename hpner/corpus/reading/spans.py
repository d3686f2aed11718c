"""Mentions given as offsets into raw text, turned into sentences of tokens."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from hpner.corpus.reading.gold_tokens import gold_tokens
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError
from hpner.text.sentences import NEW_TEXT, Mention, Sentence, Source, Span, TokenOffsets
from hpner.text.tokens import mentions_between


def without_overlaps(file: SourceFile, spans: Iterable[Span]) -> list[Span]:
    """Put spans in text order, each once. Of two as long that overlap, the first written stays."""
    distinct = list({(span.start, span.end, span.type): span for span in spans}.values())
    ordered = sorted(distinct, key=lambda span: (span.start, span.end, span.type))
    if ordered:
        file.add_types(ordered[0].line, (span.type for span in ordered))
    clash = next(((a, b) for a, b in pairwise(ordered) if b.start < a.end), None)
    if clash is None or file.options.overlaps == "keep":
        return ordered
    if file.options.overlaps is None:
        both = " and ".join(f"{span.type} at {span.start} to {span.end}" for span in clash)
        advice = "say which to keep with --overlaps longest or --overlaps shortest"
        raise file.fault(max(span.line for span in clash), f"overlapping spans: {both}; {advice}")
    longest_first = file.options.overlaps == "longest"
    kept: list[Span] = []
    for span in sorted(distinct, key=lambda span: span.end - span.start, reverse=longest_first):
        place = bisect_right(kept, span.start, key=lambda other: other.end)
        if place < len(kept) and kept[place].start < span.end:
            file.note("overlapping mentions, left out", span.line)
        else:
            kept.insert(place, span)
    return kept


def sentences_with(
    text: str, spans: Sequence[Span], document: int | None, given: list[TokenOffsets] | None = None
) -> list[Sentence]:
    """Split a text so that a span's edge always parts tokens, and no sentence ends inside a span.

    The spans must be trimmed, and not overlap. `given` is each sentence's tokens, if known.
    """
    edges = sorted({edge for span in spans for edge in (span.start, span.end)})
    tokens: list[tuple[int, int]] = []
    first_tokens = set()
    for sentence in filter(None, given or gold_tokens(text)):
        first_tokens.add(len(tokens))
        for start, end in sentence:
            inner = edges[bisect_right(edges, start) : bisect_left(edges, end)]
            tokens += pairwise([start, *inner, end]) if inner else [(start, end)]

    starts = [start for start, _ in tokens]
    mentions = []
    for span in spans:
        first, stop = bisect_left(starts, span.start), bisect_left(starts, span.end)
        if first == stop:
            raise InputError(f"the span {span.start} to {span.end} holds none of the tokens")
        mentions.append(Mention(first, stop - 1, span.type, span.score))
        first_tokens.difference_update(range(first + 1, stop))

    sentences: list[Sentence] = []
    line, last_start, last_end = 1, 0, 0
    for first, stop in pairwise([*sorted(first_tokens), len(tokens)]):
        start, end = starts[first], tokens[stop - 1][1]
        line += text.count("\n", last_start, start)
        before = ("" if sentences else NEW_TEXT) + text[last_end:start]
        words = tuple([sys.intern(text[a:b]) for a, b in tokens[first:stop]])
        offsets = tuple([(a - start, b - start) for a, b in tokens[first:stop]])
        source = Source(text[start:end], offsets, None if given else before)
        inside = mentions_between(mentions, first, stop)
        sentences.append(Sentence(words, inside, document, line, source))
        last_start, last_end = start, end
    return sentences
