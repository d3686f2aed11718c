"""A Hugging Face token classifier, read word by word and decoded into scored mentions."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from jaxtyping import Float
from numpy.typing import NDArray
from torch import Tensor

from hpner.corpus.schemes import Tag
from hpner.corpus.sentences import Sentence
from hpner.corpus.table import MentionTable, token_offsets
from hpner.models.costs import Costs
from hpner.models.word_pieces import WordPieces
from hpner.structs.packing import ranges


class TokenClassifier:
    """It reads each sentence alone, and a word takes the logits of its first piece."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self._model = model.eval()
        self._pieces = WordPieces.of(tokenizer, model.config)

    @torch.no_grad()
    def logits(
        self, sentences: Sequence[Sentence], advance: Callable[[float], object] = lambda _: None
    ) -> Float[Tensor, "token label"]:
        """`advance` hears the share done."""

        def forward(ids: Tensor, mask: Tensor) -> Any:
            return self._model(input_ids=ids, attention_mask=mask).logits

        runs = [sentence.tokens for sentence in sentences]
        return self._pieces.read(runs, forward, "first", self._model.device, advance).cpu()


class TagDecoder:
    """Takes each word's likeliest tag, and reads the tags by conlleval's rules.

    A mention's score is the mean probability of its words' tags. `tags` are the logits' columns'.
    """

    def __init__(
        self,
        logits: Float[Tensor, "token label"],
        tags: Sequence[Tag],
        renames: Mapping[str, str],
        sentences: Sequence[Sentence],
    ) -> None:
        self._logits, self._tags, self._renames = logits, tags, renames
        self._offsets = token_offsets(sentences)

    def mentions(
        self,
        costs: Costs | None = None,
        o_bias: float = 0.0,
        *,
        scored: Collection[str] | None = None,
    ) -> MentionTable:
        roles, types = (np.array(column) for column in zip(*self._tags, strict=True))
        probabilities, labels = (part.numpy() for part in self._softmax(o_bias).max(dim=1))
        continues = np.isin(roles, ["B", "I"])[:, None] & np.isin(roles, ["I", "E"])
        joins = np.append(False, (continues & (types[:, None] == types))[labels[:-1], labels[1:]])
        joins[self._offsets[:-1]] = False
        is_inside = (roles != "O")[labels]
        first = np.flatnonzero(is_inside & ~joins)
        last = np.flatnonzero(is_inside & ~np.roll(joins, -1))
        totals = np.append(0, probabilities.cumsum(dtype=np.float64))
        scores = ((totals[last + 1] - totals[first]) / (last + 1 - first)).round(6).clip(max=1)
        table = MentionTable.of_tokens(self._offsets, first, last, types[labels[first]], scores)
        return table.renamed(self._renames)

    def scores_of(
        self, candidates: MentionTable, costs: Costs | None, o_bias: float
    ) -> NDArray[np.float64]:
        """The least chance that a word has the type, or that one beside it does not carry on."""
        scores = np.full(len(candidates), np.nan)
        chances = self._softmax(o_bias).numpy()
        roles = np.array([tag.role for tag in self._tags])
        types = np.array([self._renames.get(tag.type, tag.type) for tag in self._tags])
        for type_ in set(types) & set(candidates.type):
            own = candidates.where(candidates.type == type_)
            firsts = self._offsets[own.sentence] + own.first
            inside = chances[:, types == type_].sum(axis=1)
            onward = chances[:, (types == type_) & np.isin(roles, ["I", "E"])].sum(axis=1)
            joins = np.append(np.minimum(onward, np.roll(inside, 1)), 0)
            joins[self._offsets] = 0
            tokens = ranges(firsts, own.length)
            starts = own.length.cumsum() - own.length
            holds = joins[tokens]
            holds[starts] = np.minimum(inside[firsts], 1 - joins[firsts])
            least = np.minimum(np.minimum.reduceat(holds, starts), 1 - joins[firsts + own.length])
            scores[candidates.type == type_] = least.clip(0, 1)
        return scores

    def _softmax(self, o_bias: float) -> Float[Tensor, "token label"]:
        is_outside = torch.tensor([tag.role == "O" for tag in self._tags])
        return (self._logits + o_bias * is_outside).softmax(dim=1)
