"""Finding a corrected sentence again, even after its file has changed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from hpner.system.files import json_digest
from hpner.text.digests import Text
from hpner.text.sentences import Sentence

# A context is a sentence with so many of its neighbours before it, and so many after.
_ALONE, _ONE_SIDED, _TWO_SIDED = (0, 0), ((1, 0), (0, 1)), ((1, 1), (10, 10))
_TOKENS_TO_STAND_ALONE = 8  # a shorter sentence, such as a dateline, may well be another text's
_DIGEST_LENGTH = 16


@dataclass(frozen=True)
class Anchor:
    """Where a sentence was. `text` is a digest of all its file's tokens.

    `contexts` are digests of those of its contexts that no other sentence of the file had.
    """

    text: str
    index: int
    line: int | None
    tokens: tuple[str, ...]
    contexts: tuple[str, ...]


class Anchors:
    """The sentences of one file, with the way from each to its anchor and back."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self._text = Text(sentences).tokens_digest[:_DIGEST_LENGTH]
        self._indices: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for index, sentence in enumerate(sentences):
            self._indices[sentence.tokens].append(index)

    def of(self, index: int) -> Anchor:
        sentence = self.sentences[index]
        is_unique = len(self._indices[sentence.tokens]) == 1
        owners = self._context_owners(sentence.tokens)
        reaches = [*_TWO_SIDED, *_ONE_SIDED, _ALONE] if is_unique else _TWO_SIDED
        contexts = [each for each in self._contexts(index, reaches) if owners[each] == {index}]
        return Anchor(self._text, index, sentence.line, sentence.tokens, tuple(contexts))

    def find(self, anchor: Anchor) -> int | None:
        """Give the index of an anchor's sentence, or None if it is gone or could be another."""
        if anchor.text == self._text and anchor.index in self._indices.get(anchor.tokens, ()):
            return anchor.index
        owners = self._context_owners(anchor.tokens)
        sure = [owners[context] for context in anchor.contexts if len(owners[context]) == 1]
        found = set[int]().union(*sure)
        return found.pop() if len(found) == 1 else None

    def _context_owners(self, tokens: tuple[str, ...]) -> dict[str, set[int]]:
        """Give, for each context of the sentences with these tokens, the sentences that have it."""
        owners = defaultdict(set)
        for index in self._indices.get(tokens, ()):
            for context in self._contexts(index, [*_TWO_SIDED, *_ONE_SIDED, _ALONE]):
                owners[context].add(index)
        return owners

    def _contexts(self, index: int, reaches: Sequence[tuple[int, int]]) -> list[str]:
        contexts = []
        for before, after in reaches:
            start = max(0, index - before)
            texts = [sentence.tokens for sentence in self.sentences[start : index + after + 1]]
            if len(texts) > 1 or len(texts[0]) >= _TOKENS_TO_STAND_ALONE:
                contexts.append(json_digest([before, after, index - start, texts])[:_DIGEST_LENGTH])
        return contexts
