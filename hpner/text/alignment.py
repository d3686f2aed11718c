"""Carrying mentions between two splittings of one text, by their characters."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hpner.text.mention_table import NO_TOKENS, MentionTable
from hpner.text.sentences import Sentence
from hpner.text.tokens import Ints, token_counts, token_offsets


class Characters:
    """Some sentences' text without its white space, and where each token lies in that."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        sources = [sentence.text_and_offsets() for sentence in sentences]
        spaced = "".join(source.text for source in sources)
        self.text = "".join(spaced.split())
        sentence_starts = np.cumsum([0, *(len(source.text) for source in sources)])
        offsets = [edge for source in sources for token in source.offsets for edge in token]
        places = np.array(offsets, dtype=np.int64).reshape(-1, 2)
        places += np.repeat(sentence_starts[:-1], token_counts(sentences))[:, None]
        codes = np.frombuffer(spaced.encode("utf-32-le", "surrogatepass"), np.uint32)
        spaces = [ord(character) for character in set(spaced) if character.isspace()]
        places -= np.flatnonzero(np.isin(codes, spaces)).searchsorted(places)
        self._starts, self._ends = places.T.copy()
        self._first_tokens = token_offsets(sentences)

    def sentence_at(self, character: int) -> int:
        return int(self._sentence_of(self._token_from(np.array(character))))

    def carried(self, mentions: MentionTable, origin: "Characters") -> MentionTable:
        """Lay mentions of `origin`'s tokens onto these. One that does not fit them is ragged.

        An invented string goes to the sentence in which its own starts. The rows keep their order.
        """
        shifts = origin._first_tokens[mentions.sentence]
        start = origin._starts[shifts + mentions.first]
        end = origin._ends[shifts + mentions.last]
        first = self._token_from(start)
        sentence = self._sentence_of(first)
        last = self._starts.searchsorted(end) - 1
        last = last.clip(first, self._first_tokens[sentence + 1] - 1)
        is_ragged = (self._starts[first] != start) | (self._ends[last] != end)
        shifts = self._first_tokens[sentence]
        first, last = first - shifts, last - shifts
        is_invented = mentions.is_invented
        first[is_invented], last[is_invented] = NO_TOKENS
        is_ragged = (is_ragged | mentions.ragged) & ~is_invented
        return replace(mentions, sentence=sentence, first=first, last=last, is_ragged=is_ragged)

    def _token_from(self, characters: Ints) -> Ints:
        """Give the token that holds each character or, for one in markup, the next token."""
        return np.minimum(self._ends.searchsorted(characters, side="right"), len(self._ends) - 1)

    def _sentence_of(self, tokens: Ints) -> Ints:
        return self._first_tokens.searchsorted(tokens, side="right") - 1
