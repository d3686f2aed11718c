"""The sentences that a model trains on. Here, and only here, labels guide how raw text is split."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain, compress, pairwise
from pathlib import Path

from hpner.corpus.documents import documents
from hpner.corpus.reading.gold_tokens import Split
from hpner.corpus.reading.labelled_text import sentences_with
from hpner.system.errors import InputError, shorten
from hpner.text.sentences import Sentence, Source
from hpner.text.splitting.raw import raw_texts, spans_in_whole, whole_text
from hpner.text.splitting.splitter import Splitter

_JOINERS = ("-", "/")


def refuse_overlaps(corpus: Path, sentences: Sequence[Sentence]) -> None:
    """Refuse mentions that overlap, since a model gives each token one tag."""
    for sentence in sentences:
        for pair in pairwise(sentence.mentions):
            if pair[1].first <= pair[0].last:
                both = " and ".join(shorten(" ".join(sentence.name_of(each))) for each in pair)
                cause = f"training needs flat mentions, and here {both} overlap"
                advice = (
                    "read it with --overlaps longest or shortest, or add it again with that option"
                )
                raise InputError.at(corpus, None, f"{cause}; {advice}")


def for_training(sentences: Sequence[Sentence], splitter: Splitter) -> list[Sentence]:
    """Split raw text as the model will, and also at each mention's edges.

    Most column files keep `T-cell` as one token. So that a model learns to read those too, every
    second document has its compounds whole.
    """
    split = [sentence for text in raw_texts(sentences) for sentence in _split(text, splitter)]
    return [
        _with_whole_compounds(sentence) if number % 2 else sentence
        for number, document in enumerate(documents(split))
        for sentence in document
    ]


def _split(sentences: list[Sentence], splitter: Splitter) -> list[Sentence]:
    if not sentences[0].is_raw:
        return sentences
    text, _ = whole_text(sentences)
    offsets = [sentence.offsets_from(start) for start, sentence in splitter.split(text)]
    if not offsets:
        return []
    is_shown = bytearray(len(text))
    for start, end in chain.from_iterable(offsets):
        is_shown[start:end] = b"\1" * (end - start)
    # A model cannot learn to find a mention that lies wholly in markup.
    spans = [span for span in spans_in_whole(sentences) if any(is_shown[span.start : span.end])]

    def visible(token: str) -> str:
        """Take the invisible characters and HTML's entities out of a token."""
        is_plain = token.isalnum() or len(token) == 1
        return token if is_plain else splitter.visible(token).text.strip() or token

    split = sentences_with(text, spans, sentences[0].document, Split.of(offsets))
    return [replace(sentence, tokens=tuple(map(visible, sentence.tokens))) for sentence in split]


def _with_whole_compounds(sentence: Sentence) -> Sentence:
    """Join the tokens of raw text that touch a hyphen or a slash, except at a mention's edge."""
    tokens, mentions, source = sentence.tokens, sentence.mentions, sentence.source
    if source is None:
        return sentence
    edges = {edge for mention in mentions for edge in (mention.first, mention.last + 1)}
    starts_a_word = [
        index in edges
        or source.offsets[index - 1][1] != source.offsets[index][0]
        or not (tokens[index - 1] in _JOINERS or tokens[index] in _JOINERS)
        for index in range(len(tokens))
    ]
    bounds = [*compress(range(len(tokens)), starts_a_word), len(tokens)]
    words = tuple("".join(tokens[first:stop]) for first, stop in pairwise(bounds))
    offsets = tuple(source.extent(first, stop - 1) for first, stop in pairwise(bounds))
    word_of = [count - 1 for count in accumulate(starts_a_word)]
    moved = tuple(replace(m, first=word_of[m.first], last=word_of[m.last]) for m in mentions)
    return replace(sentence, tokens=words, mentions=moved, source=Source(source.text, offsets))
