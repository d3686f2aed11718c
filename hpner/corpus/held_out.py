"""Keeping the text of dev and test out of other text that a model is to learn from."""

import re
from collections.abc import Iterator, Sequence

from hpner.text.sentences import Sentence

_RUN = 8  # words. Fewer would often match a stock phrase
_WORD = re.compile(r"\w+")


def apart_from(held_out: Sequence[Sentence], text: Sequence[Sentence]) -> list[Sentence]:
    """Drop each sentence that shares a run of words with held-out text, however either is split."""
    taken = {words for words, _ in _runs(held_out)}
    dropped = {owner for words, owners in _runs(text) if words in taken for owner in owners}
    return [sentence for index, sentence in enumerate(text) if index not in dropped]


def _runs(sentences: Sequence[Sentence]) -> Iterator[tuple[tuple[str, ...], list[int]]]:
    """Give every run of words, across the ends of sentences too, and each word's sentence."""
    words: list[str] = []
    owners: list[int] = []
    for index, sentence in enumerate(sentences):
        own = _WORD.findall(" ".join(sentence.tokens).casefold())
        words += own
        owners += [index] * len(own)
    for start in range(len(words) - _RUN + 1):
        yield tuple(words[start : start + _RUN]), owners[start : start + _RUN]
