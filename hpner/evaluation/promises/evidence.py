"""Which of a labelled text counts towards a promise, and in which independent units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hpner.evaluation.measures.findings import Findings, Kind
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
    documents among the latter. A sentence's `stand_in` is the next in its document that counts,
    or else itself.
    """

    counts: Mask
    unit: Ints
    marks_documents: bool
    copies: int
    in_training: int
    trained_on: int
    stand_in: Ints | None = None

    @property
    def units(self) -> int:
        return len(np.unique(self.unit[self.counts]))

    def counted(self, findings: Findings) -> Findings:
        findings = self.with_stand_ins(findings)
        return findings.where(self.counts[findings.sentence])

    def with_stand_ins(self, findings: Findings) -> Findings:
        """Move each invented string to its sentence's stand-in.

        It lies on its record's first sentence, but must count if any of that record does.
        """
        if findings.invented is None or self.stand_in is None:
            return findings
        is_invented = findings.kind == Kind.INVENTED
        moved = np.where(is_invented, self.stand_in[findings.sentence], findings.sentence)
        return replace(findings, sentence=moved)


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
    stand_in = _stand_ins(document, counts)
    return Sample(counts, units(counts), marks_documents, copied, in_training, trained_on, stand_in)


def _stand_ins(document: Ints, counts: Mask) -> Ints:
    itself = np.arange(len(counts))
    counted = np.append(np.flatnonzero(counts), len(counts) - 1)  # so that each has a next
    following = counted[counted.searchsorted(itself)]
    return np.where(document[following] == document, following, itself)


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
