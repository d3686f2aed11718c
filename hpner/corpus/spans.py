"""Mentions given as offsets into raw text, turned into sentences of tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from hpner.corpus.sentences import Mention, Sentence, Source
from hpner.corpus.text import split_text


class Span(NamedTuple):
    """`end` is exclusive, and `line` is where the span is written down."""

    start: int
    end: int
    type: str
    line: int

    def trimmed(self, text: str) -> "Span":
        inside = text[self.start : self.end]
        start = self.start + len(inside) - len(inside.lstrip())
        return self._replace(start=start, end=start + len(inside.strip()))


def sentences_with(text: str, spans: Sequence[Span], document: int | None) -> list[Sentence]:
    """A span's edge always splits a token, and no sentence ends inside a span.

    The spans are trimmed, in text order, and do not overlap.
    """
    edges = sorted({edge for span in spans for edge in span[:2]})
    tokens: list[tuple[int, int]] = []
    firsts = set()
    for shift, sentence in split_text(text):
        firsts.add(len(tokens))
        for start, end in sentence.text_and_offsets().offsets:
            inner = edges[bisect_right(edges, shift + start) : bisect_left(edges, shift + end)]
            tokens += pairwise([shift + start, *inner, shift + end])

    starts = [start for start, _ in tokens]
    runs = [(bisect_left(starts, s.start), bisect_left(starts, s.end), s.type) for s in spans]
    firsts -= {token for first, stop, _ in runs for token in range(first + 1, stop)}
    sentences, line, counted = [], 1, 0
    for first, stop in pairwise([*sorted(firsts), len(tokens)]):
        start, end = starts[first], tokens[stop - 1][1]
        line, counted = line + text.count("\n", counted, start), start
        own = runs[bisect_left(runs, (first,)) : bisect_left(runs, (stop,))]
        mentions = tuple(Mention(a - first, b - 1 - first, type_) for a, b, type_ in own)
        words = tuple(text[a:b] for a, b in tokens[first:stop])
        offsets = tuple((a - start, b - start) for a, b in tokens[first:stop])
        sentences.append(
            Sentence(words, mentions, document, line, Source(text[start:end], offsets))
        )
    return sentences
