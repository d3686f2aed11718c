"""Finding the names of a long list in sentences, by bisection."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Self

import numpy as np

from hpner.models.names.spelling import joined, spelt, unspaced
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Mention, Sentence

AMBIGUOUS = ""  # in place of the type of a name that has several
_FEWEST_CHARACTER_TOKENS = 5  # that show a sentence to have a character for each token


class NameIndex:
    """Plain spellings, in the order that they have without spaces, and the type of each."""

    def __init__(self, names: Sequence[str], types: Sequence[str], *, ignore_case: bool) -> None:
        self.names = names
        self.types = types
        self.ignore_case = ignore_case
        self._keys = [unspaced(name) for name in names]

    @classmethod
    def of(cls, type_of: Mapping[str, str], *, ignore_case: bool) -> Self:
        names = sorted(type_of, key=lambda name: (unspaced(name), name))
        return cls(names, [type_of[name] for name in names], ignore_case=ignore_case)

    def mentions(self, sentences: Sequence[Sentence]) -> MentionTable:
        """Find the names. Of two that overlap, the one with more characters wins, or the first."""
        spell = cache(partial(spelt, ignore_case=self.ignore_case))
        find = cache(self._first_row_starting)  # most words recur
        matched = []
        for sentence in sentences:
            words = [spell(token) for token in sentence.tokens]
            rows = [find(word) for word in words]
            matched.append(Sentence(sentence.tokens, tuple(self._matches(words, rows))))
        longest = MentionTable.of(matched).without_overlaps()
        longest = longest.where(longest.type != AMBIGUOUS)
        return replace(longest, score=np.full(len(longest), np.nan))

    def _matches(self, words: list[str], first_rows: list[int | None]) -> Iterator[Mention]:
        """Give every match in a sentence, with its length as its score."""
        # Where each token is a character, the text's own spaces are lost.
        has_spaces = len(words) < _FEWEST_CHARACTER_TOKENS or max(map(len, words)) > 1
        for first, row in enumerate(first_rows):
            last = first
            key = unspaced(words[first])
            while row is not None:
                if self._keys[row] == key and words[last]:
                    type_ = self._type_of(row, words[first : last + 1] if has_spaces else None)
                    if type_ is not None:
                        yield Mention(first, last, type_, len(key))
                last += 1
                if last == len(words):
                    break
                key += unspaced(words[last])
                row = self._first_row_starting(key, row)

    def _first_row_starting(self, start: str, from_row: int = 0) -> int | None:
        """Find the first name that starts so, whatever spaces either has."""
        key = unspaced(start)
        row = bisect_left(self._keys, key, from_row)
        return row if key and row < len(self._keys) and self._keys[row].startswith(key) else None

    def _type_of(self, row: int, words: list[str] | None) -> str | None:
        """Choose among the names from this row on that differ only in their spaces."""
        spelling = words and joined(words)
        stop = row + 1
        while stop < len(self._keys) and self._keys[stop] == self._keys[row]:
            stop += 1
        fitting = {self.types[n] for n in range(row, stop) if spelling in (None, self.names[n])}
        if len(fitting) > 1:
            return AMBIGUOUS
        return fitting.pop() if fitting else None
