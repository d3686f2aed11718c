"""Predictions laid onto the gold's sentences and tokens."""

from collections.abc import Sequence
from dataclasses import replace
from os.path import commonprefix
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hpner.corpus.sentences import Sentence
from hpner.corpus.table import MentionTable, token_offsets
from hpner.errors import InputError, shorten


class Labelled(NamedTuple):
    """`name` stands for the sentences in messages, and is a path if they came from a file."""

    name: str
    sentences: Sequence[Sentence]


class Paired(NamedTuple):
    """`respelt` counts the tokens that the predictions spell otherwise than the gold."""

    mentions: MentionTable
    respelt: int = 0

    @property
    def warning(self) -> str | None:
        if not self.respelt:
            return None
        return f"tokens spelt differently in the predictions: {self.respelt}; matched by position"


def pair(gold: Labelled, predicted: Labelled) -> Paired:
    """By sentence and position or, where hpner chose either side's tokens, by character."""
    sentences = (*gold.sentences, *predicted.sentences)
    if any(sentence.source and sentence.source.is_split_by_hpner for sentence in sentences):
        return Paired(_by_character(gold, predicted))
    return Paired(MentionTable.of(predicted.sentences), _by_position(gold, predicted))


def _by_position(gold: Labelled, predicted: Labelled) -> int:
    known = {sentence.tokens for sentence in gold.sentences}
    respelt = 0
    for index, (ours, theirs) in enumerate(zip(gold.sentences, predicted.sentences, strict=False)):
        if ours.tokens == theirs.tokens:
            continue
        if len(ours.tokens) != len(theirs.tokens) or theirs.tokens in known:
            raise _differing(gold, index, predicted, index)
        respelt += sum(a != b for a, b in zip(ours.tokens, theirs.tokens, strict=True))
    if len(gold.sentences) != len(predicted.sentences):
        shorter, longer = sorted((gold, predicted), key=lambda side: len(side.sentences))
        raise _missing(shorter, longer, len(shorter.sentences))
    return respelt


class _Characters:
    """A side's text without its white space, and where its tokens and sentences start in that."""

    def __init__(self, side: Labelled) -> None:
        words = ["".join(token.split()) for sentence in side.sentences for token in sentence.tokens]
        self.side = side
        self.text = "".join(words)
        self.token_starts = np.cumsum([0, *map(len, words)])
        self.first_tokens = token_offsets(side.sentences)

    def token_at(self, characters: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.searchsorted(self.token_starts[:-1], characters, side="right") - 1

    def sentence_of(self, tokens: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.searchsorted(self.first_tokens, tokens, side="right") - 1

    def sentence_at(self, character: int) -> int:
        return int(self.sentence_of(self.token_at(np.array(character))))


def _by_character(gold: Labelled, predicted: Labelled) -> MentionTable:
    ours, theirs = _Characters(gold), _Characters(predicted)
    if ours.text != theirs.text:
        place = len(commonprefix([ours.text, theirs.text]))  # noqa: RUF071
        shorter, longer = sorted((ours, theirs), key=lambda side: len(side.text))
        if place == len(shorter.text):
            raise _missing(shorter.side, longer.side, longer.sentence_at(place))
        raise _differing(gold, ours.sentence_at(place), predicted, theirs.sentence_at(place))
    table = MentionTable.of(predicted.sentences)
    shifts = theirs.first_tokens[table.sentence]
    start, end = (theirs.token_starts[shifts + edge] for edge in (table.first, table.last + 1))
    first = ours.token_at(start)
    sentence = ours.sentence_of(first)
    last = ours.token_at(end - 1).clip(first, ours.first_tokens[sentence + 1] - 1)
    is_ragged = (ours.token_starts[first] != start) | (ours.token_starts[last + 1] != end)
    first, last = (edge - ours.first_tokens[sentence] for edge in (first, last))
    return replace(table, sentence=sentence, first=first, last=last, is_ragged=is_ragged)


def _differing(gold: Labelled, our_index: int, predicted: Labelled, their_index: int) -> InputError:
    ours, theirs = gold.sentences[our_index], predicted.sentences[their_index]
    place = gold.name if ours.line is None else f"{gold.name}:{ours.line}"
    cause = f"sentence {their_index + 1} differs from the gold's: {_quoted(theirs)} here"
    return InputError.at(predicted.name, theirs.line, f"{cause}, {_quoted(ours)} at {place}")


def _missing(shorter: Labelled, longer: Labelled, index: int) -> InputError:
    cause = f"sentence {index + 1} is missing from {shorter.name}, which ends before it"
    return InputError.at(longer.name, longer.sentences[index].line, cause)


def _quoted(sentence: Sentence) -> str:
    return f"{shorten(' '.join(sentence.tokens), 40)} ({len(sentence.tokens)} tokens)"
