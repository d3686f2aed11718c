"""Places among the tokens of many sentences, laid end to end."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from hpner.text.sentences import Mention, Sentence

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def token_counts(sentences: Sequence[Sentence]) -> Ints:
    return np.array([len(sentence.tokens) for sentence in sentences], dtype=np.int64)


def token_offsets(sentences: Sequence[Sentence]) -> Ints:
    """Give where each sentence starts, and then the number of tokens."""
    return np.append(0, token_counts(sentences).cumsum())


def numbered_words(
    sentences: Sequence[Sentence], normalize: Callable[[str], str]
) -> tuple[list[str], Ints]:
    """Give the distinct words once they are normalized, and each token's place among them."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    words: dict[str, int] = {}
    places = dict.fromkeys(tokens, 0)
    for token in places:
        places[token] = words.setdefault(normalize(token), len(words))
    return list(words), np.fromiter(map(places.__getitem__, tokens), np.int64, len(tokens))


def mentions_between(mentions: Sequence[Mention], first: int, stop: int) -> tuple[Mention, ...]:
    """Give the mentions that start in a run of tokens, counted from its first token."""
    low = bisect_left(mentions, first, key=lambda mention: mention.first)
    high = bisect_left(mentions, stop, low, key=lambda mention: mention.first)
    return tuple(mention.shifted(-first) for mention in mentions[low:high])
