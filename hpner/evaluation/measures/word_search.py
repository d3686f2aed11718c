"""Finding whole words in a sentence, whatever their case."""

import unicodedata
from collections.abc import Iterator, Sequence

import regex

from hpner.corpus.reading.unicode_patterns import unspaced
from hpner.text.sentences import Sentence, TokenOffsets

_INSIDE_A_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]{2}")


def words_of(typed: str) -> tuple[str, ...]:
    """Split what a user typed into the words to look for."""
    return tuple(_folded(typed).split())


def has_all(sentence: Sentence, words: Sequence[str]) -> bool:
    """Say whether each word is a whole word of the sentence."""
    if not words:
        return True
    run_together = _folded("".join(sentence.tokens))
    might_have_all = all(word in run_together for word in words)  # quick, and seldom true
    return might_have_all and all(tokens_with(sentence, [word]) for word in words)


def tokens_with(sentence: Sentence, words: Sequence[str]) -> set[int]:
    """Give the tokens that hold any of the words. A word such as "don't" may take several."""
    text, offsets = _folded_text(sentence)
    found = set()
    for word in words:
        for start, end in _whole_places(word, text, offsets):
            found |= {i for i, (left, right) in enumerate(offsets) if left < end and start < right}
    return found


def _whole_places(word: str, text: str, offsets: TokenOffsets) -> Iterator[tuple[int, int]]:
    """Find where a word stands alone: as tokens, or as a part of one, as in "York-based"."""
    token_edges = {edge for token in offsets for edge in token}

    def is_an_edge(place: int) -> bool:
        pair = text[place - 1 : place + 1]
        return (
            place in token_edges or not _INSIDE_A_WORD.match(pair) or bool(unspaced().search(pair))
        )

    for match in regex.finditer(regex.escape(word), text, overlapped=True):
        if is_an_edge(match.start()) and is_an_edge(match.end()):
            yield match.span()


def _folded_text(sentence: Sentence) -> tuple[str, TokenOffsets]:
    """Join the folded tokens, with a space only where the text has one, and give their offsets."""
    written = sentence.text_and_offsets().offsets
    text = ""
    offsets = []
    for index, token in enumerate(map(_folded, sentence.tokens)):
        if index and written[index - 1][1] < written[index][0]:
            # A column file of Chinese has a character on each line, and its words have no spaces.
            is_unspaced = unspaced().match(text[-1:]) and unspaced().match(token)
            text += "" if is_unspaced else " "
        offsets.append((len(text), len(text) + len(token)))
        text += token
    return text, offsets


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
