"""Sentences as spaCy's documents, and its spans as mentions."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from hpner.models.pipelines.components import scored_spans
from hpner.models.pipelines.recognizer import Key
from hpner.models.pipelines.splitter import FollowedSource
from hpner.text.mention_table import MentionTable
from hpner.text.passages import chunks, passages
from hpner.text.sentences import Mention, Sentence

if TYPE_CHECKING:
    from spacy.language import Language


def mentions_in(pipeline: "Language", sentences: Sequence[Sentence]) -> MentionTable:
    tagged: list[Sentence] = []
    for chunk in chunks(sentences):
        documents = [_Document(pipeline, group) for group in _read_together(chunk)]
        found = scored_spans(pipeline, [document.doc for document in documents])
        for document, spans in zip(documents, found, strict=True):
            tagged += document.sentences_with(spans)
    return MentionTable.of(tagged)


def _read_together(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    """Group a text's sentences, as a pipeline meets them. A list of tokens is read by itself."""
    for passage in passages(sentences):
        if all(sentence.source for sentence in passage):
            yield passage
        else:
            yield from ([sentence] for sentence in passage)


class _Document:
    """A `doc` of some sentences, and where each of their tokens lies in its text."""

    def __init__(self, pipeline: "Language", sentences: Sequence[Sentence]) -> None:
        from spacy.tokens import Doc

        self._sentences = sentences
        self._places: list[tuple[int, int]] = []  # each token's sentence, and its index in that
        self._starts: list[int] = []
        self._ends: list[int] = []
        words: list[str] = []
        spaces: list[bool] = []
        sentence_starts: list[bool | int | None] = []
        length = 0
        for number, sentence in enumerate(sentences):
            # In raw text the pipeline finds the sentences itself, as it does without hpner.
            is_given = not isinstance(sentence.source, FollowedSource)
            for index, gap in enumerate(_gaps(sentence)):
                token = sentence.tokens[index]
                self._places.append((number, index))
                self._starts.append(length)
                self._ends.append(length + len(token))
                length += len(token) + len(gap)
                words.append(token)
                spaces.append(gap.startswith(" "))
                sentence_starts.append((is_given and index == 0) or None)
                if gap.removeprefix(" "):  # to spaCy, all but one space is a token
                    words.append(gap.removeprefix(" "))
                    spaces.append(False)
                    sentence_starts.append(None)
        sentence_starts[0] = True
        self.doc = Doc(pipeline.vocab, words, spaces, sent_starts=sentence_starts)

    def sentences_with(self, spans: Mapping[Key, float]) -> list[Sentence]:
        """Give the sentences these spans.

        The splitter joins sentences that a name runs across. A span that still runs into the next
        sentence is left out, since a part of it would be a mention that the pipeline never gave.
        """
        found: list[dict[tuple[int, int, str], float]] = [{} for _ in self._sentences]
        for (start, end, type_), score in spans.items():
            first, last = bisect_right(self._ends, start), bisect_left(self._starts, end) - 1
            if first > last:  # it is only white space
                continue
            number, first_token = self._places[first]
            last_number, last_token = self._places[last]
            if number == last_number:
                found[number][first_token, last_token, type_] = round(score, 6)
        return [
            Sentence(sentence.tokens, tuple(Mention(*key, scores[key]) for key in sorted(scores)))
            for sentence, scores in zip(self._sentences, found, strict=True)
        ]


def _gaps(sentence: Sentence) -> Iterator[str]:
    """Give the white space after each token. Markup stands for one space."""
    source = sentence.text_and_offsets()
    for (_, end), (start, _) in zip(source.offsets, source.offsets[1:], strict=False):
        gap = source.text[end:start]
        yield " " if gap.strip() else gap
    yield source.after if isinstance(source, FollowedSource) else " "
