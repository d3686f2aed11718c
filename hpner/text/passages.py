"""The context that a model may read: a passage is consecutive sentences of one document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from hpner.text.sentences import Sentence
from hpner.text.tokens import Ints, token_counts

PASSAGE_TOKENS = 2_000
WINDOW_TOKENS = 150
_CHUNK_TOKENS = 20_000


def passages(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """Cut documents into passages. A sentence of no marked document stands alone."""
    passage: list[Sentence] = []
    tokens = 0
    for sentence in sentences:
        tokens += len(sentence.tokens)
        ends_here = sentence.document is None or tokens > PASSAGE_TOKENS
        if passage and (ends_here or sentence.document != passage[-1].document):
            yield passage
            passage = []
            tokens = len(sentence.tokens)
        passage.append(sentence)
    if passage:
        yield passage


def passage_numbers(sentences: Iterable[Sentence]) -> Ints:
    """Give the number of each sentence's passage."""
    sizes = [len(passage) for passage in passages(sentences)]
    return np.repeat(np.arange(len(sizes)), sizes)


def window_numbers(
    sentences: Sequence[Sentence], generator: np.random.Generator | None = None
) -> Ints:
    """Cut each passage into even windows of whole sentences, and number each sentence's window.

    With a generator, the cuts are moved by a random distance.
    """
    lengths, passage = token_counts(sentences), passage_numbers(sentences)
    totals = np.bincount(passage, lengths)
    widths = totals / np.maximum(1, (totals / WINDOW_TOKENS).round())
    middles = lengths.cumsum() - lengths / 2 - (totals.cumsum() - totals)[passage]
    if generator:
        widths = np.full(len(totals), WINDOW_TOKENS)
        middles += generator.uniform(0, WINDOW_TOKENS, len(totals))[passage]
    places = np.stack([passage, middles // widths[passage]])
    return np.asarray(np.diff(places, prepend=-1).any(axis=0).cumsum() - 1)


def chunks(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """Group whole passages, as many as a model reads at once."""
    chunk: list[Sentence] = []
    tokens = 0
    for passage in passages(sentences):
        chunk += passage
        tokens += sum(len(sentence.tokens) for sentence in passage)
        if tokens >= _CHUNK_TOKENS:
            yield chunk
            chunk, tokens = [], 0
    if chunk:
        yield chunk


def have_context(sentences: Iterable[Sentence]) -> bool:
    return any(len(passage) > 1 for passage in passages(sentences))


def alone(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Make each sentence a passage of its own."""
    return [replace(sentence, document=None) for sentence in sentences]
