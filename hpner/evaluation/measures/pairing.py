"""Predictions laid onto the gold's sentences and tokens."""

from collections.abc import Sequence
from functools import cache
from os.path import commonprefix
from typing import NamedTuple

from hpner.system.errors import InputError, shorten
from hpner.text.alignment import Characters
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence


class Labelled(NamedTuple):
    """Sentences, and the `name` that stands for them in messages, such as their file's path."""

    name: str
    sentences: Sequence[Sentence]


class Paired(NamedTuple):
    """Predictions on the gold's tokens, of which `respelt` were spelt differently in them."""

    mentions: MentionTable
    respelt: int = 0

    @property
    def warning(self) -> str | None:
        if not self.respelt:
            return None
        return f"tokens spelt differently in the predictions: {self.respelt}; matched by position"


def pair(gold: Labelled, predicted: Labelled) -> Paired:
    """Lay predictions on the gold by position or, if either side is raw text, by character."""
    sentences = (*gold.sentences, *predicted.sentences)
    if any(sentence.is_raw for sentence in sentences):
        return Paired(_by_character(gold, predicted).distinct())
    return Paired(MentionTable.of(predicted.sentences).distinct(), _by_position(gold, predicted))


def _by_position(gold: Labelled, predicted: Labelled) -> int:
    known = cache(lambda: {sentence.tokens for sentence in gold.sentences})
    respelt = 0
    for index, (ours, theirs) in enumerate(zip(gold.sentences, predicted.sentences, strict=False)):
        if ours.tokens == theirs.tokens:
            continue
        if len(ours.tokens) != len(theirs.tokens) or theirs.tokens in known():
            raise _differing(gold, index, predicted, index)
        respelt += sum(a != b for a, b in zip(ours.tokens, theirs.tokens, strict=True))
    if len(gold.sentences) != len(predicted.sentences):
        shorter, longer = sorted((gold, predicted), key=lambda side: len(side.sentences))
        raise _missing(shorter, longer, len(shorter.sentences))
    return respelt


def _by_character(gold: Labelled, predicted: Labelled) -> MentionTable:
    ours, theirs = Characters(gold.sentences), Characters(predicted.sentences)
    if ours.text == theirs.text:
        return ours.carried(MentionTable.of(predicted.sentences), theirs)
    place = len(commonprefix([ours.text, theirs.text]))  # noqa: RUF071
    if place == len(ours.text):
        raise _missing(gold, predicted, theirs.sentence_at(place))
    if place == len(theirs.text):
        raise _missing(predicted, gold, ours.sentence_at(place))
    raise _differing(gold, ours.sentence_at(place), predicted, theirs.sentence_at(place))


def _differing(gold: Labelled, our_index: int, predicted: Labelled, their_index: int) -> InputError:
    ours = gold.sentences[our_index]
    theirs = predicted.sentences[their_index]
    place = gold.name if ours.line is None else f"{gold.name}:{ours.line}"
    cause = f"sentence {their_index + 1} differs from the gold's: {_quoted(theirs)} here"
    return InputError.at(predicted.name, theirs.line, f"{cause}, {_quoted(ours)} at {place}")


def _missing(shorter: Labelled, longer: Labelled, index: int) -> InputError:
    cause = f"sentence {index + 1} is missing from {shorter.name}, which ends before it"
    return InputError.at(longer.name, longer.sentences[index].line, cause)


def _quoted(sentence: Sentence) -> str:
    return f"{shorten(' '.join(sentence.tokens), 40)} ({len(sentence.tokens)} tokens)"
