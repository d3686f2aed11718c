"""Raw text as a model reads it: split by the model's own splitter, which sees no label."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import Path

from hpner.system.errors import InputError
from hpner.text.alignment import Characters
from hpner.text.mention_table import MentionTable
from hpner.text.plain_files import read_parts
from hpner.text.sentences import Sentence, Source, Span
from hpner.text.splitting.splitter import Splitter


def read_raw_text(
    file: Path, splitter: Splitter, encoding: str | None = None
) -> Iterator[Sentence]:
    """Read a file as one document. A sentence's start counts the file's own line ends."""
    return split_raw_text(read_parts(file, encoding), splitter)


def split_raw_text(parts: Iterable[str], splitter: Splitter) -> Iterator[Sentence]:
    """Split one document that arrives in parts. Each sentence says where in it it starts."""
    for start, sentence in splitter.split_parts(parts):
        source = replace(sentence.text_and_offsets(), start=start)
        yield Sentence(sentence.tokens, document=0, source=source)


def raw_texts(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """Group the sentences that were read from one raw text. Any other stands alone."""
    by_document = groupby(sentences, lambda s: s.document if s.is_raw and s.tokens else None)
    for document, group in by_document:
        if document is None:
            yield from ([sentence] for sentence in group)
        else:
            yield list(group)


def whole_text(sentences: Sequence[Sentence]) -> tuple[str, list[int]]:
    """Put a raw text together again, and give where each of its sentences starts."""
    parts = []
    starts = []
    length = 0
    for sentence in sentences:
        source = sentence.text_and_offsets()
        gap = source.before or ""
        parts += [gap, source.text]
        starts.append(length + len(gap))
        length = starts[-1] + len(source.text)
    return "".join(parts), starts


def as_shown(sentences: Iterable[Sentence], splitter: Splitter) -> Iterator[str]:
    """Give each sentence's text as a model would see it. Markup may run from one into the next."""
    for group in raw_texts(sentences):
        text, starts = whole_text(group)
        shown = splitter.visible(text)
        edges = [bisect_left(shown.starts, start) for start in (*starts, len(text))]
        yield from (shown.text[start:end] for start, end in pairwise(edges))


def spans_in_whole(sentences: Sequence[Sentence]) -> Iterator[Span]:
    """Give a raw text's mentions as offsets into its `whole_text`."""
    for sentence, shift in zip(sentences, whole_text(sentences)[1], strict=True):
        source = sentence.text_and_offsets()
        for mention in sentence.mentions:
            start, end = source.extent(mention.first, mention.last)
            yield Span(shift + start, shift + end, mention.type, sentence.line or 0)


def resplit(sentences: Iterable[Sentence], splitter: Splitter) -> Iterator[Sentence]:
    """Split raw texts afresh, without their mentions. Sentences that came as tokens stay."""
    for group in raw_texts(sentences):
        first = group[0]
        if not first.is_raw:
            yield first
            continue
        text, starts = whole_text(group)
        is_all_markup = True
        for start, sentence in splitter.split(text):
            is_all_markup = False
            source = replace(sentence.text_and_offsets(), start=start - starts[0])
            yield Sentence(sentence.tokens, (), first.document, first.line, source)
        if is_all_markup and text.strip():  # a sentence needs a token
            source = Source(text.strip(), ((0, 1),))
            yield Sentence((source.text[0],), (), first.document, first.line, source)


class Resplit:
    """Labelled sentences, and the same text as a splitter, if there is one, gives it to a model."""

    def __init__(self, labelled: Sequence[Sentence], splitter: Splitter | None) -> None:
        self._labelled = labelled
        self._is_same = not (splitter and any(sentence.is_raw for sentence in labelled))
        self.sentences = list(resplit(labelled, splitter) if splitter else labelled)

    def onto_gold(self, mentions: MentionTable) -> MentionTable:
        """Lay a model's mentions onto the labelled sentences' tokens."""
        if self._is_same:
            return mentions
        gold, split = self._characters
        return gold.carried(mentions, split)

    def with_gold(self) -> list[Sentence]:
        """Give the model's sentences with the gold's mentions. One that was cut is ragged."""
        if self._is_same:
            return self.sentences
        gold, split = self._characters
        return split.carried(MentionTable.of(self._labelled), gold).onto(self.sentences)

    @cached_property
    def _characters(self) -> tuple[Characters, Characters]:
        gold, split = Characters(self._labelled), Characters(self.sentences)
        if gold.text != split.text:
            raise InputError("a text here has too much markup in a row to be matched to its labels")
        return gold, split
