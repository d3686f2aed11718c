"""A teacher's soft labels: the probability of each mention that it finds at all likely."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from hpner.decoding.decodes import Decodes
from hpner.evaluation.mention_cache import cached_mentions
from hpner.models.model import Loading, Model
from hpner.networks.devices import choose_device
from hpner.structs.packing import ranges
from hpner.system import cache
from hpner.text.digests import Text
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence
from hpner.text.tokens import Ints, token_counts
from hpner.training import duration

_O_BIASES = (0.0, -3.0)  # the second brings out the mentions that it doubts
_LEAST_SCORE = 0.01

Chunks = Sequence[Sequence[Sentence]]


class Teacher:
    """It labels text by the chunk. Each is cached, so a run that is stopped goes on from there."""

    def __init__(self, model: Model, types: Sequence[str], device: str) -> None:
        self._model = model
        self._types = types
        self._device = device

    def labels(self, chunks: Chunks, advance: Callable[[float], None]) -> MentionTable:
        tables = []
        for chunk in chunks:
            tables.append(cached_mentions(self._path(chunk), partial(self._label, chunk)))
            advance(len(tables) / len(chunks))
        return MentionTable.end_to_end(tables, [len(chunk) for chunk in chunks])

    def seconds_for(self, chunks: Chunks) -> float:
        """Estimate how long `labels` will take."""
        left = [s for chunk in chunks if not self._path(chunk).exists() for s in chunk]
        if not left:
            return 0.0
        sample = duration.trial_text(left, choose_device(self._device))
        return duration.seconds_a_token(self._label, sample) * int(token_counts(left).sum())

    @cached_property
    def _loaded(self) -> Model:
        return self._model.load(Loading(self._device))

    def _label(self, chunk: Sequence[Sentence]) -> MentionTable:
        return _likely_mentions(self._loaded.read(chunk), token_counts(chunk), self._types)

    def _path(self, chunk: Sequence[Sentence]) -> Path:
        return cache.path_for("soft-labels", self._model.identity, self._types, Text(chunk).digest)


def _likely_mentions(decoder: Decodes, lengths: Ints, types: Sequence[str]) -> MentionTable:
    """Score each decoded mention, and its rivals of other edges and types."""
    found = MentionTable.union([decoder.mentions(None, bias, scored=()) for bias in _O_BIASES])
    if not len(found):
        return found
    spans = _spans_around(found, lengths)
    typed = [replace(spans, type=np.full(len(spans), type_)) for type_ in types]
    candidates = MentionTable.union(typed)
    scored = replace(candidates, score=decoder.scores_of(candidates, None, 0.0).round(4))
    return scored.where(scored.score >= _LEAST_SCORE)


def _spans_around(mentions: MentionTable, lengths: Ints) -> MentionTable:
    """Give every span that lies within a mention and the token on each side of it."""
    starts = (mentions.first - 1).clip(min=0)
    stops = np.minimum(mentions.last + 2, lengths[mentions.sentence])
    firsts = ranges(starts, stops - starts)
    rows = np.repeat(np.arange(len(mentions)), stops - starts)
    counts = stops[rows] - firsts  # of the spans that begin at each of `firsts`
    rows = rows.repeat(counts)
    places = mentions.sentence[rows], firsts.repeat(counts), ranges(firsts, counts)
    return MentionTable(*places, mentions.type[rows], mentions.score[rows])
