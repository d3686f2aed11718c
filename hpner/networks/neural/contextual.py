"""A backbone's vectors for some text, batch by batch."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor, nn

from hpner.networks.devices import fast_dtype
from hpner.networks.neural.backbone import Backbone
from hpner.structs.packing import Ints, Packing
from hpner.text.passages import chunks, passage_numbers
from hpner.text.sentences import Sentence
from hpner.text.tokens import token_counts

# Gives what `Backbone.frozen` would for each chunk, in order.
FeatureCache = Callable[[Backbone, list[list[Sentence]], torch.device], Iterable[Tensor]]


class Frozen:
    """Read once, in the chunks that tagging uses, so that both round alike."""

    def __init__(
        self,
        backbone: Backbone,
        sentences: Sequence[Sentence],
        device: torch.device,
        cache: FeatureCache | None,
    ) -> None:
        parts = list(chunks(sentences))
        tokens = sum(len(sentence.tokens) for sentence in sentences)
        self._vectors = torch.empty(tokens, backbone.size, dtype=torch.half, device=device)
        fresh = (backbone.frozen(part, device) for part in parts)
        start = 0
        for vectors in cache(backbone, parts, device) if cache else fresh:
            self._vectors[start : start + len(vectors)] = vectors
            start += len(vectors)

    def of(self, _sentences: Ints, tokens: Ints) -> Float[Tensor, "token size"]:
        rows = torch.from_numpy(tokens).to(self._vectors.device, non_blocking=True)
        return self._vectors.index_select(0, rows).float()


class Live:
    """Read anew for each batch, which therefore holds whole passages. Gradients pass through."""

    def __init__(
        self,
        backbone: Backbone,
        model: nn.Module,
        sentences: Sequence[Sentence],
        device: torch.device,
    ) -> None:
        self._backbone, self._model, self._sentences = backbone, model, sentences
        self._passages = passage_numbers(sentences)
        tokens = np.bincount(self._passages, token_counts(sentences))
        self._by_token = Packing(tokens.astype(np.int64), device)
        self._by_sentence = Packing(np.bincount(self._passages), device)

    def groups(self, tokens_per_batch: int, generator: np.random.Generator | None) -> list[Ints]:
        groups = self._by_token.groups(tokens_per_batch, generator)
        return [self._by_sentence.tokens_of(passages) for passages in groups]

    def of(self, sentences: Ints, _tokens: Ints) -> Float[Tensor, "token size"]:
        device = self._by_token.device
        own = [replace(self._sentences[at], document=int(self._passages[at])) for at in sentences]
        dtype = fast_dtype(device)
        with torch.autocast(device.type, dtype, enabled=dtype != torch.float32):
            return self._backbone.read(self._model, own)


InContext = Frozen | Live
