"""A text that is known by its content, whatever its labels are."""

from collections.abc import Sequence
from functools import cached_property

from hpner.system.files import json_digest
from hpner.text.passages import passage_numbers
from hpner.text.seen import Hashes, hashes
from hpner.text.sentences import Sentence


class Text:
    """Sentences as a model reads them. Two are equal if all but their labels is."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences

    @cached_property
    def tokens_digest(self) -> str:
        return json_digest([sentence.tokens for sentence in self.sentences])

    @cached_property
    def digest(self) -> str:
        """A digest of the tokens, their passages, and the columns and spaces that models read."""
        columns = [(sentence.pos, sentence.chunk) for sentence in self.sentences]
        sources = [s.source and (s.source.text, s.source.start) for s in self.sentences]
        passages = passage_numbers(self.sentences).tolist()
        return json_digest([self.tokens_digest, passages, columns, sources])

    @cached_property
    def hashes(self) -> Hashes:
        return hashes(sentence.tokens for sentence in self.sentences)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Text) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)
