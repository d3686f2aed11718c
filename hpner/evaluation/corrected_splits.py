"""A split with corrections laid over its gold. It shares the original's text and decoding."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from hpner.corpus.corrections.anchors import Anchors
from hpner.corpus.corrections.correction import Correction, Edit
from hpner.corpus.corrections.layer import Layered, lay_over
from hpner.corpus.reading.sidecar import stored_options
from hpner.evaluation.splits import Split, SplitAsRead
from hpner.models.tagger import Tagger
from hpner.text.digests import Text
from hpner.text.seen import Seen
from hpner.text.sentences import Sentence


class _File:
    """The file of a split. `rows` are the split's sentences in it: all, unless dev is held out."""

    def __init__(self, split: Split) -> None:
        row_of = {id(sentence): row for row, sentence in enumerate(split.file_sentences)}
        self.rows = [row_of[id(sentence)] for sentence in split.sentences]
        self.anchors = Anchors(split.file_sentences)


_file_of = lru_cache(8)(_File)


class CorrectedSplit(Split):
    """It equals another of the same original with the same corrections."""

    def __init__(self, original: Split, corrections: tuple[Correction, ...]) -> None:
        self.corpus, self.name = original.corpus, original.name
        self.digest = " ".join([original.digest, *(each.id for each in corrections)])
        self._original = original
        self._corrections = corrections

    @property
    def original(self) -> Split:
        return self._original

    @cached_property
    def layered(self) -> Layered:
        """The corrections over its whole file, of which a held-out split is only a part."""
        if not self._corrections:
            return Layered([], {}, [])
        return lay_over(_file_of(self.original).anchors, self._corrections)

    @cached_property
    def applied(self) -> dict[int, list[Correction]]:
        """The corrections of each of its sentences that has any, in text order."""
        by_row = self.layered.applied
        rows = _file_of(self.original).rows if by_row else []
        return {index: by_row[row] for index, row in enumerate(rows) if row in by_row}

    @property
    def count(self) -> int:
        """The number of corrections that are in force."""
        return sum(map(len, self.applied.values()))

    @cached_property
    def sentences(self) -> list[Sentence]:
        if not self.applied:
            return self.original.sentences
        return [self.layered.sentences[row] for row in _file_of(self.original).rows]

    @cached_property
    def text(self) -> Text:
        return self.original.text

    def as_read_by(self, tagger: Tagger) -> SplitAsRead:
        return self.original.as_read_by(tagger)

    def corpus_seen(self) -> Seen | None:
        return self.original.corpus_seen()

    def correction_for(self, index: int, edit: Edit) -> Correction | None:
        """Give the correction that an edit makes of a sentence, or None if it changes nothing."""
        file = _file_of(self.original)
        anchor = file.anchors.of(file.rows[index])
        may_nest = stored_options(self.corpus.files[self.file]).overlaps == "keep"
        return edit.as_correction(self.file, anchor, self.sentences[index], may_nest=may_nest)


_corrected = lru_cache(8)(CorrectedSplit)


def corrected(split: Split, corrections: Iterable[Correction]) -> CorrectedSplit:
    """Lay those of a corpus's corrections that are for a split's file over its original labels."""
    return _corrected(split.original, tuple(c for c in corrections if c.file == split.file))
