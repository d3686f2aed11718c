"""Sentences' tokens as arrays, end to end."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from hpner.text.sentences import Sentence


def token_counts(sentences: Sequence[Sentence]) -> NDArray[np.int64]:
    return np.array([len(sentence.tokens) for sentence in sentences], dtype=np.int64)


def token_offsets(sentences: Sequence[Sentence]) -> NDArray[np.int64]:
    """Give where each sentence starts, and then the number of tokens."""
    return np.append(0, token_counts(sentences).cumsum())


def numbered_words(
    sentences: Sequence[Sentence], normalize: Callable[[str], str]
) -> tuple[list[str], NDArray[np.int64]]:
    """Give the distinct words once they are normalized, and each token's place among them."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    words: dict[str, int] = {}
    places = {
        token: words.setdefault(normalize(token), len(words)) for token in dict.fromkeys(tokens)
    }
    return list(words), np.fromiter(map(places.__getitem__, tokens), np.int64, len(tokens))
