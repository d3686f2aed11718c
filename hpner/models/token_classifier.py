"""A Hugging Face token classifier, read word by word and decoded into scored mentions."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from jaxtyping import Float
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from hpner.corpus.schemes import Tag
from hpner.corpus.sentences import Sentence
from hpner.corpus.table import MentionTable
from hpner.models.costs import Costs
from hpner.structs import Packing

_PIECES_PER_BATCH = 1_000
_LONGEST_WINDOW = 512


class _Window(NamedTuple):
    """Its pieces, and the places among those of the tokens that it answers for."""

    ids: list[int]
    places: list[int]
    tokens: list[int]


class TokenClassifier:
    """A word takes the logits of its first piece."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self._model, self._tokenizer = model.eval(), tokenizer
        probe = tokenizer(["a"], is_split_into_words=True)
        ids, words = probe["input_ids"], probe.word_ids()
        self._before, self._after = ids[: words.index(0)], ids[len(ids) - words[::-1].index(0) :]
        # Some models, such as RoBERTa, start counting their positions at 2.
        positions = (getattr(model.config, "max_position_embeddings", None) or _LONGEST_WINDOW) - 2
        longest = min(tokenizer.model_max_length, positions, _LONGEST_WINDOW)
        self._window = longest - len(self._before) - len(self._after)

    @torch.no_grad()
    def logits(
        self, sentences: Sequence[Sentence], advance: Callable[[float], object] = lambda _: None
    ) -> Float[Tensor, "token label"]:
        """`advance` hears the share done."""
        windows: list[_Window] = []
        starts = accumulate((len(sentence.tokens) for sentence in sentences), initial=0)
        for sentence, shift in zip(sentences, starts, strict=False):
            pieces, firsts = self._pieces(sentence.tokens)
            for start, words in windows_over(len(pieces), firsts, self._window):
                places = [len(self._before) + firsts[word] - start for word in words]
                ids = [*self._before, *pieces[start : start + self._window], *self._after]
                windows.append(_Window(ids, places, [shift + word for word in words]))

        device = self._model.device
        logits = torch.empty(sum(len(s.tokens) for s in sentences), self._model.config.num_labels)
        groups = Packing(np.array([len(w.ids) for w in windows]), device).groups(_PIECES_PER_BATCH)
        for done, group in enumerate(groups, start=1):
            batch = [windows[index] for index in group]
            rows = [torch.tensor(window.ids, device=device) for window in batch]
            padded = pad_sequence(rows, True, self._tokenizer.pad_token_id or 0)
            mask = pad_sequence([*map(torch.ones_like, rows)], batch_first=True)
            found = self._model(input_ids=padded, attention_mask=mask).logits.float().cpu()
            for window, own in zip(batch, found, strict=True):
                logits[window.tokens] = own[window.places]
            advance(done / len(groups))
        return logits

    def _pieces(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """A sentence's pieces, and each word's first. A word with none stands as unknown."""
        options = {"add_special_tokens": False, "verbose": False, "split_special_tokens": True}
        encoded = self._tokenizer(list(words), is_split_into_words=True, **options)
        by_word: list[list[int]] = [[] for _ in words]
        for piece, word in zip(encoded["input_ids"], encoded.word_ids(), strict=True):
            by_word[word].append(piece)
        by_word = [pieces or [self._tokenizer.unk_token_id or 0] for pieces in by_word]
        firsts = list(accumulate(map(len, by_word[:-1]), initial=0))
        return [piece for pieces in by_word for piece in pieces], firsts


def windows_over(pieces: int, firsts: Sequence[int], size: int) -> list[tuple[int, list[int]]]:
    """Each window's start and its words. Windows overlap by half, and a word takes the nearest."""
    starts = np.array([*range(0, pieces - size, max(1, size // 2)), max(0, pieces - size)])
    between_centres = (starts[:-1] + starts[1:] + size) / 2
    owners = np.searchsorted(between_centres, firsts, side="right")
    words = np.split(np.arange(len(firsts)), np.flatnonzero(np.diff(owners)) + 1)
    return [(int(starts[owners[own[0]]]), own.tolist()) for own in words]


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
        self._offsets: NDArray[np.int64] = np.cumsum([0, *(len(s.tokens) for s in sentences)])

    def mentions(
        self,
        costs: Costs | None = None,
        o_bias: float = 0.0,
        *,
        scored: Collection[str] | None = None,
    ) -> MentionTable:
        roles, types = (np.array(column) for column in zip(*self._tags, strict=True))
        biased = self._logits + o_bias * torch.from_numpy(roles == "O")
        probabilities, labels = (part.numpy() for part in biased.softmax(dim=1).max(dim=1))
        continues = np.isin(roles, ["B", "I"])[:, None] & np.isin(roles, ["I", "E"])
        joins = np.append(False, (continues & (types[:, None] == types))[labels[:-1], labels[1:]])
        joins[self._offsets[:-1]] = False
        is_inside = (roles != "O")[labels]
        first, last = (
            np.flatnonzero(is_inside & ~joins),
            np.flatnonzero(is_inside & ~np.roll(joins, -1)),
        )
        totals = np.append(0, probabilities.cumsum(dtype=np.float64))
        scores = ((totals[last + 1] - totals[first]) / (last + 1 - first)).round(6).clip(max=1)
        table = MentionTable.of_tokens(self._offsets, first, last, types[labels[first]], scores)
        return table.renamed(self._renames)
