"""Which of a labelled text counts towards a promise, and in which independent units."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hpner.evaluation.measures.findings import Findings
from hpner.evaluation.promises.copies import copies, words_of
from hpner.models.point import BLOCK_SENTENCES
from hpner.text.seen import RECURRING_SHARE
from hpner.text.sentences import Sentence
from hpner.text.splitting.splitter import Splitter
from hpner.text.tokens import Ints, Mask

_BLOCK_WORDS = 500


@dataclass(frozen=True, eq=False)
class Sample:
    """The sentences that count, and each one's unit: its document or a block of neighbours.

    `copies` and `in_training` count the sentences that were left out, and `trained_on` the whole
    documents among the latter.
    """

    counts: Mask
    unit: Ints
    marks_documents: bool
    copies: int
    in_training: int
    trained_on: int

    @property
    def units(self) -> int:
        return len(np.unique(self.unit[self.counts]))

    def counted(self, findings: Findings) -> Findings:
        return findings.where(self.counts[findings.sentence])


def sample_of(sentences: Sequence[Sentence], is_known: Mask | None = None) -> Sample:
    """Leave out the copies, and the sentences that a model `is_known` to have trained on."""
    words = words_of(sentences)
    lengths = np.array([max(1, len(each)) for each in words], dtype=np.int64)
    is_original = ~copies(sentences, words)
    document = _document_numbers(sentences)
    sizes = np.bincount(document, _sentence_counts(sentences) * is_original)
    # Where most records are one sentence, they are not documents.
    marks_documents = bool((sizes > 1).sum() > (sizes == 1).sum())

    def units(counts: Mask) -> Ints:
        return document if marks_documents else _blocks(document, lengths, counts)

    counts = is_original
    trained_on = 0
    if is_known is not None:
        counts, trained_on = _fresh(units(is_original), lengths * is_original, is_known)
        counts &= is_original
    copied = int((~is_original).sum())
    in_training = int((is_original & ~counts).sum())
    return Sample(counts, units(counts), marks_documents, copied, in_training, trained_on)


def _sentence_counts(sentences: Sequence[Sentence]) -> Ints:
    """Count the sentences in each, since the gold's rules miss the ends in Chinese and in HTML."""
    splitter = Splitter()
    counts = [
        len(list(splitter.split(sentence.text_and_offsets().text))) if sentence.is_raw else 1
        for sentence in sentences
    ]
    return np.array(counts, dtype=np.int64)


def _document_numbers(sentences: Sequence[Sentence]) -> Ints:
    numbers: dict[object, int] = {}
    marks = ((index,) if s.document is None else s.document for index, s in enumerate(sentences))
    return np.array([numbers.setdefault(mark, len(numbers)) for mark in marks], dtype=np.int64)


def _blocks(document: Ints, lengths: Ints, counts: Mask) -> Ints:
    """Number the runs of neighbouring sentences that count. No run ends inside a document."""
    blocks = np.zeros(len(document), dtype=np.int64)
    block = sentences = words = 0
    previous = None
    for index in np.flatnonzero(counts).tolist():
        is_full = sentences >= BLOCK_SENTENCES or words >= _BLOCK_WORDS
        if is_full and document[index] != previous:
            block += 1
            sentences = words = 0
        blocks[index] = block
        sentences += 1
        words += lengths[index]
        previous = document[index]
    return blocks


def _fresh(unit: Ints, lengths: Ints, is_known: Mask) -> tuple[Mask, int]:
    """Say which sentences are fresh, and how many units were left out as mostly known.

    A few sentences recur in any corpus. Beyond those, known ones go wherever they stand.
    """
    known_lengths = lengths * is_known
    is_known_unit = 2 * np.bincount(unit, known_lengths) > np.bincount(unit, lengths)
    is_fresh = ~is_known_unit[unit]
    if known_lengths[is_fresh].sum() > RECURRING_SHARE * lengths[is_fresh].sum():
        is_fresh &= ~is_known
    return is_fresh, int(is_known_unit.sum())
