"""hpner splits `T-cell` into three tokens, and most column files keep it as one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from hpner.corpus.documents import documents
from hpner.corpus.sentences import Sentence, Source

_JOINERS = ("-", "/")


def in_both_styles(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Every second document has its compounds whole, so that a model learns to read either."""
    return [
        _joined(sentence) if number % 2 else sentence
        for number, document in enumerate(documents(sentences))
        for sentence in document
    ]


def _joined(sentence: Sentence) -> Sentence:
    """Only raw text says which tokens touch. A mention's edge stays a token's."""
    source, tokens = sentence.source, sentence.tokens
    if source is None:
        return sentence
    edges = {edge for m in sentence.mentions for edge in (m.first, m.last + 1)}
    is_first = [
        index in edges
        or source.offsets[index - 1][1] != source.offsets[index][0]
        or not (tokens[index - 1] in _JOINERS or tokens[index] in _JOINERS)
        for index in range(len(tokens))
    ]
    bounds = [*(index for index, starts in enumerate(is_first) if starts), len(tokens)]
    offsets = tuple((source.offsets[a][0], source.offsets[b - 1][1]) for a, b in pairwise(bounds))
    places = [count - 1 for count in accumulate(is_first)]
    return replace(
        sentence,
        tokens=tuple(source.text[start:end] for start, end in offsets),
        mentions=tuple(
            replace(m, first=places[m.first], last=places[m.last]) for m in sentence.mentions
        ),
        source=Source(source.text, offsets),
    )
