"""The tokens on which a raw text's labels are placed, by spaCy's English rules.

Pages show these, and stored predictions count them, so they never change. No model reads them.
"""

import re
import unicodedata
from collections.abc import Iterable, MutableSequence, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

from hpner.corpus.reading.english.words import Tokens, cut, may_need_mending, mended
from hpner.corpus.reading.unicode_patterns import full_stop
from hpner.system.errors import InputError
from hpner.text.sentences import TokenOffsets

_MOST_CHARACTERS = 5_000_000
_LONGEST_WORD = 10_000
_LONGEST_WORD_CUT_INSIDE = 1_999
_MOST_WORDS_KEPT = 150_000
_PARAGRAPH = re.compile(r"\S(?:[^\n\r]++|(?!\n\s*\n|\r *\r).)*+", re.DOTALL)
_SPACED_WORD = re.compile(r"\S+\s*")
_COMBINING_ACCENT = re.compile("[\u0300-\u036f]")
# A sentence ends with a full stop and the signs after it, or at white space that is not one space.
_SENTENCE_END = re.compile("f[fp]*[FP]?|F")


class Split(NamedTuple):
    """Where each token of a text starts and ends, and which tokens are the first of a sentence."""

    starts: MutableSequence[int]
    ends: MutableSequence[int]
    firsts: MutableSequence[int]

    @classmethod
    def of(cls, sentences: Sequence[TokenOffsets]) -> "Split":
        sizes = [len(sentence) for sentence in sentences if sentence]
        tokens = list(chain.from_iterable(sentences))
        firsts = list(accumulate(sizes, initial=0))[:-1]
        return cls([start for start, _ in tokens], [end for _, end in tokens], firsts)


class _Word(NamedTuple):
    """A word with the white space after it.

    `kinds` has a letter for each token: f for a full stop, p for other punctuation, and else w.
    It is a capital before white space that is not one space.
    """

    steps: tuple[int, ...]  # each token's length, and then that of the gap after it
    kinds: str
    may_need_mending: bool


def gold_tokens(text: str) -> Split:
    """Split a text. A blank line always ends a sentence."""
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"this text has over {_MOST_CHARACTERS:,} characters, which is the limit")
    split = Split([], [], [])
    for paragraph in _PARAGRAPH.finditer(text):
        spaced_words = _SPACED_WORD.findall(paragraph[0])
        steps, kinds, needs = zip(*map(_word, spaced_words), strict=True)
        if any(needs):
            steps, kinds, _ = zip(*_mended_words(spaced_words), strict=True)
        before = len(split.starts)
        edges = list(accumulate(chain.from_iterable(steps), initial=paragraph.start()))
        split.starts.extend(edges[:-1:2])
        split.ends.extend(edges[1::2])
        split.firsts.append(before)
        for end in _SENTENCE_END.finditer("".join(kinds)):
            if end.end() < end.endpos:
                split.firsts.append(before + end.end())
    return split


@lru_cache(maxsize=_MOST_WORDS_KEPT)
def _word(spaced_word: str) -> _Word:
    word = spaced_word.rstrip()
    return _described(cut(_stand_in(word)), spaced_word[len(word) :])


def _mended_words(spaced_words: Iterable[str]) -> list[_Word]:
    """Describe a paragraph's words once their exceptions are mended."""
    words: list[_Word] = []
    run: list[Tokens] = []
    for spaced_word in [*spaced_words, ""]:
        word = spaced_word.rstrip()
        space = spaced_word[len(word) :]
        if word:
            run.append(cut(_stand_in(word)))
        if run and space != " ":
            *others, last = mended(run)
            words += [_described(tokens, " ") for tokens in others]
            words.append(_described(last, space))
            run = []
    return words


def _stand_in(word: str) -> str:
    """Give a word of the same length, which the rules cut rightly and quickly."""
    if len(word) > _LONGEST_WORD:
        raise InputError(f"a word here has over {_LONGEST_WORD:,} characters, which is the limit")
    if len(word) > _LONGEST_WORD_CUT_INSIDE:  # the rules are slow on a very long run of signs
        word = word[:20] + "e" * (len(word) - 40) + word[-20:]
    return _COMBINING_ACCENT.sub("e", word)  # they do not see such an accent as part of a word


def _described(tokens: Tokens, space: str) -> _Word:
    steps = [0] * (2 * len(tokens))
    steps[::2] = map(len, tokens)
    steps[-1] = len(space)
    kinds = "".join(map(_kind, tokens))
    if space != " ":
        kinds = kinds[:-1] + kinds[-1].upper()
    return _Word(tuple(steps), kinds, may_need_mending(tokens))


def _kind(token: str) -> str:
    if token.isalnum():
        return "w"
    if full_stop().fullmatch(token):
        return "f"
    return "p" if all(unicodedata.category(sign)[0] == "P" for sign in token) else "w"
