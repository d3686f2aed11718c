"""The sentences that a model trains on. Here, and only here, labels guide how raw text is split."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from hpner.corpus.documents import documents
from hpner.corpus.reading.spans import sentences_with
from hpner.text.sentences import Sentence, Source
from hpner.text.splitting.raw import raw_texts, spans_in_whole, whole_text
from hpner.text.splitting.splitter import Splitter

_JOINERS = ("-", "/")


def for_training(sentences: Sequence[Sentence], splitter: Splitter) -> list[Sentence]:
    """Split raw text as the model will, and also at each mention's edges.

    Most column files keep `T-cell` as one token. So that a model learns to read those too, every
    second document has its compounds whole.
    """
    split = [sentence for text in raw_texts(sentences) for sentence in _split(text, splitter)]
    return [
        _joined(sentence) if number % 2 else sentence
        for number, document in enumerate(documents(split))
        for sentence in document
    ]


def _split(sentences: list[Sentence], splitter: Splitter) -> list[Sentence]:
    if not sentences[0].is_raw:
        return sentences
    text, _ = whole_text(sentences)
    tokens = [
        [(shift + start, shift + end) for start, end in sentence.text_and_offsets().offsets]
        for shift, sentence in splitter.split(text)
    ]
    if not tokens:
        return []
    is_shown = bytearray(len(text))
    for start, end in (token for sentence in tokens for token in sentence):
        is_shown[start:end] = b"\1" * (end - start)
    # A model cannot learn to find a mention that lies wholly in markup.
    spans = [span for span in spans_in_whole(sentences) if any(is_shown[span.start : span.end])]
    split = sentences_with(text, spans, sentences[0].document, tokens)
    return [_as_seen(sentence, splitter) for sentence in split]


def _as_seen(sentence: Sentence, splitter: Splitter) -> Sentence:
    """Take the invisible characters and HTML's entities out of its tokens."""

    def seen(token: str) -> str:
        is_plain = token.isalnum() or len(token) == 1
        return token if is_plain else splitter.visible(token).text.strip() or token

    return replace(sentence, tokens=tuple(map(seen, sentence.tokens)))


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
        tokens=tuple("".join(tokens[first:stop]) for first, stop in pairwise(bounds)),
        mentions=tuple(
            replace(m, first=places[m.first], last=places[m.last]) for m in sentence.mentions
        ),
        source=Source(source.text, offsets),
    )
