"""Any decoder, under other names for its types."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from hpner.decoding.costs import Costs
from hpner.decoding.decodes import Decodes, Scores, Types
from hpner.text.mention_table import MentionTable


class RenamedTypes:
    """`new_names` has each of the decoder's types that is kept. Several may get one name."""

    def __init__(self, decoder: Decodes, new_names: Mapping[str, str]) -> None:
        self._decoder = decoder
        self._new_names = new_names

    def mentions(
        self, costs: Costs | None = None, o_bias: float = 0.0, *, scored: Types = None
    ) -> MentionTable:
        if scored is not None:
            scored = [old for old, new in self._new_names.items() if new in scored]
        found = self._decoder.mentions(self._own_costs(costs), o_bias, scored=scored)
        return found.renamed(
            {old: self._new_names.get(old, "") for old in set(found.type.tolist())}
        )

    def scores_of(self, candidates: MentionTable, costs: Costs | None, o_bias: float) -> Scores:
        """Add up a mention's scores under each of the types that have its type's name."""
        scores = np.where(np.isin(candidates.type, list(self._new_names.values())), 0.0, np.nan)
        for old, new in self._new_names.items():
            has_type = candidates.type == new
            if has_type.any():
                spans = candidates.where(has_type)
                spans = replace(spans, type=np.full(len(spans), old))
                scores[has_type] += self._decoder.scores_of(spans, self._own_costs(costs), o_bias)
        return scores.clip(max=1)

    def _own_costs(self, costs: Costs | None) -> Costs | None:
        old_names = {new: old for old, new in self._new_names.items()}
        if costs and costs.target in old_names:
            return replace(costs, target=old_names[costs.target])
        return None
