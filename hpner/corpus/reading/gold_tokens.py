"""The tokens on which a raw text's labels are placed, by spaCy's English rules.

Pages show these, and stored predictions count them, so they never change. No model reads them.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from hpner.system.errors import InputError
from hpner.text.sentences import TokenOffsets

if TYPE_CHECKING:
    from spacy.language import Language

_MOST_CHARACTERS = 5_000_000
_LONGEST_WORD = 10_000
_MOST_WORDS_KEPT = 150_000
_PARAGRAPH = re.compile(r"\S(?:(?!\n\s*\n|\r *\r).)*", re.DOTALL)
_COMBINING_ACCENT = re.compile("[\u0300-\u036f]")
_LONG_WORD = re.compile(r"(?<!\S)(\S{20})(\S{1960,})(\S{20})")
_OVERLONG_WORD = re.compile(rf"(?<!\S)\S{{{_LONGEST_WORD + 1}}}")


def gold_tokens(text: str) -> Iterator[TokenOffsets]:
    """Give each sentence's tokens. spaCy is slow on a very long word, so there are limits."""
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"this text has over {_MOST_CHARACTERS:,} characters, which is the limit")
    if _OVERLONG_WORD.search(text):
        raise InputError(f"a word here has over {_LONGEST_WORD:,} characters, which is the limit")
    for paragraph in _PARAGRAPH.finditer(text):
        if len(_pipeline().vocab) > _MOST_WORDS_KEPT:  # it keeps every word that it meets
            _pipeline.cache_clear()
        # spaCy's rules do not see a decomposed accent as part of a word, so a letter stands in.
        plain = _COMBINING_ACCENT.sub("e", paragraph[0])
        # Its rules are also slow on a very long run of signs, so only such a word's ends are split.
        plain = _LONG_WORD.sub(lambda word: word[1] + "e" * len(word[2]) + word[3], plain)
        shift = paragraph.start()
        for sentence in _pipeline()(plain).sents:
            words = (token for token in sentence if not token.is_space)
            yield [(shift + word.idx, shift + word.idx + len(word)) for word in words]


@cache
def _pipeline() -> "Language":
    import spacy  # takes seconds, and only labelled raw text needs it

    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    pipeline.max_length = 2**31  # the default guards a parser's memory, and there is no parser
    return pipeline
