"""An ensemble's mentions, each scored by the share of members that decode it."""

from collections.abc import Collection, Sequence

import numpy as np

from hpner.corpus.sentences import Sentence
from hpner.corpus.table import MentionTable
from hpner.models.costs import Costs
from hpner.models.decoding import Decoder
from hpner.models.network import Network


class Voter:
    """The members share their types and vectors."""

    def __init__(self, members: Sequence[Network], sentences: Sequence[Sentence]) -> None:
        text = members[0].index(sentences)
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


def decoder_for(members: Sequence[Network], sentences: Sequence[Sentence]) -> Decoder | Voter:
    if len(members) > 1:
        return Voter(members, sentences)
    return Decoder(members[0], members[0].index(sentences))


def vote(tables: Sequence[MentionTable]) -> MentionTable:
    """Of mentions that overlap, the one with most votes stays, and on a tie the earliest."""
    types, type_ids = np.unique(np.concatenate([t.type for t in tables]), return_inverse=True)
    sentence, first, last = (
        np.concatenate([getattr(table, column) for table in tables])
        for column in ("sentence", "first", "last")
    )
    order = np.lexsort((type_ids, last, first, sentence))
    rows = np.stack([sentence, first, last, type_ids], axis=1)[order]
    starts = np.flatnonzero(np.diff(rows, axis=0, prepend=-1).any(axis=1))
    rows, votes = rows[starts], np.diff(starts, append=len(rows))

    taken: set[tuple[int, int]] = set()
    keep, listed = np.zeros(len(rows), dtype=bool), rows.tolist()
    for row in np.argsort(-votes, kind="stable").tolist():
        index, left, right, _ = listed[row]
        tokens = [(index, token) for token in range(left, right + 1)]
        if taken.isdisjoint(tokens):
            taken.update(tokens)
            keep[row] = True
    shares = (votes / len(tables)).round(6)
    return MentionTable(rows[:, 0], rows[:, 1], rows[:, 2], types[rows[:, 3]], shares).where(keep)
