"""A bootstrap ensemble's mentions, each scored by the share of members that decode it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hpner.corpus.sentences import Sentence
from hpner.corpus.table import MentionTable
from hpner.models.costs import Costs
from hpner.models.decoding import Decoder, Decodes
from hpner.models.network import Network
from hpner.models.pooling import Pool


class Voter:
    """The members share their types and vectors."""

    def __init__(self, members: Sequence[Network], sentences: Sequence[Sentence]) -> None:
        text = members[0].index(sentences)
        self._types = members[0].config.types
        self._decoders = [Decoder(member, text) for member in members]

    def mentions(
        self,
        costs: Costs | None = None,
        o_bias: float = 0.0,
        *,
        scored: Collection[str] | None = None,
    ) -> MentionTable:
        """Votes cost nothing more, so every type is scored whatever `scored` says."""
        return vote([decoder.mentions(costs, o_bias, scored=()) for decoder in self._decoders])

    def scores_of(
        self, candidates: MentionTable, costs: Costs | None, o_bias: float
    ) -> NDArray[np.float64]:
        decoded = [decoder.mentions(costs, o_bias, scored=()) for decoder in self._decoders]
        shares = np.mean([candidates.among(table) for table in decoded], axis=0)
        return np.where(np.isin(candidates.type, self._types), shares, np.nan)


def decoder_for(members: Sequence[Network], sentences: Sequence[Sentence]) -> Decodes:
    if len(members) > 1:
        return Voter(members, sentences)
    decoder = Decoder(members[0], members[0].index(sentences))
    echo = members[0].scoring.echo
    return Pool([decoder], sentences, echo) if echo else decoder


def vote(tables: Sequence[MentionTable]) -> MentionTable:
    mentions, votes = MentionTable.union(tables)
    return replace(mentions, score=(votes / len(tables)).round(6)).without_overlaps()
