"""A backbone that is fine-tuned to be a network's whole encoder, and the text that it reads."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile
from typing import Self

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor, nn

from hpner.networks.devices import fast_dtype
from hpner.networks.neural.backbone import Backbone, Reader, stored_weights
from hpner.networks.neural.batches import Batch
from hpner.networks.neural.runs import window_runs
from hpner.structs.packing import Ints, Packing
from hpner.text.passages import chunks, window_numbers
from hpner.text.sentences import Sentence
from hpner.text.tokens import token_counts

# On a CPU, their random draws would take longer than attention itself.
_ATTENTION_DROPOUTS = ("attention_probs_dropout_prob", "attention_dropout", "attn_pdrop")
_FIXED_SHARE_OF_LAYERS = 1 / 3


class TunedBackbone(Backbone):
    """It reads windows of whole sentences. A word's vector is the last layer at its first piece."""

    reads_windows = True

    @classmethod
    def of(cls, pretrained: Backbone) -> Self:
        config = json.loads(pretrained.config_json)
        config |= {name: 0.0 for name in _ATTENTION_DROPOUTS if name in config}
        config_json = json.dumps(config, sort_keys=True)
        parts = pretrained.size, pretrained.pieces, pretrained.weights, pretrained.origin
        return cls(config_json, *parts)

    def fuses_attention(self, device: torch.device) -> bool:
        return False  # on windows this short, a CPU's fused kernel is the slower too

    def trainable(self, device: torch.device) -> nn.Module:
        """Build the model for training. Its word embeddings and its lowest layers stay fixed."""
        model = self.build(device, torch.float32)
        model.get_input_embeddings().requires_grad_(False)  # type: ignore[operator]
        stacks = (each for each in model.modules() if isinstance(each, nn.ModuleList))
        if layers := max(stacks, key=len, default=None):
            lowest_trained = next(layers[int(len(layers) * _FIXED_SHARE_OF_LAYERS)].parameters())
            for below in takewhile(lambda each: each is not lowest_trained, model.parameters()):
                below.requires_grad_(False)
        return model

    def with_weights_of(self, model: nn.Module) -> Self:
        return replace(self, weights=stored_weights(model), identity=None)

    def states(self, model: Reader, ids: Tensor, mask: Tensor) -> Tensor:
        states: Tensor = model(input_ids=ids, attention_mask=mask)[0]
        return states


class WindowedText:
    """Sentences that a backbone in training reads anew for each batch, in whole windows."""

    def __init__(
        self,
        sentences: Sequence[Sentence],
        backbone: TunedBackbone,
        model: nn.Module,
        device: torch.device,
    ) -> None:
        self.packing = Packing(token_counts(sentences), device)
        self._sentences = sentences
        self._backbone = backbone
        self._model = model
        self._windows: Ints = np.empty(0, np.int64)  # `groups` cuts them

    def groups(
        self, tokens_per_batch: int, generator: np.random.Generator | None = None
    ) -> list[Ints]:
        """Cut the windows, afresh if there is a generator, and put those of like size together."""
        self._windows = window_numbers(self._sentences, generator)
        by_token = Packing(np.bincount(self._windows, self.packing.lengths).astype(np.int64))
        by_sentence = Packing(np.bincount(self._windows))
        return list(map(by_sentence.tokens_of, by_token.groups(tokens_per_batch, generator)))

    def batch(self, sentences: Ints) -> Batch:
        device = self.packing.device
        chosen = [self._sentences[index] for index in sentences]
        runs = window_runs(chosen, self._windows[sentences])
        dtype = fast_dtype(device)
        with torch.autocast(device.type, dtype, enabled=dtype != torch.float32):
            vectors = self._backbone.read(self._model, runs, device)
        return Batch(self.packing.take(sentences), vectors)


class ReadText:
    """Sentences that a backbone has read, with a vector for each token."""

    def __init__(self, sentences: Sequence[Sentence], vectors: Float[Tensor, "token size"]) -> None:
        self.packing = Packing(token_counts(sentences), vectors.device)
        self._vectors = vectors

    def groups(
        self, tokens_per_batch: int, generator: np.random.Generator | None = None
    ) -> list[Ints]:
        return self.packing.groups(tokens_per_batch, generator)

    def batch(self, sentences: Ints) -> Batch:
        tokens = self.packing.tensor(self.packing.tokens_of(sentences))
        return Batch(self.packing.take(sentences), self._vectors.index_select(0, tokens).float())


class ChunkedText:
    """Sentences that a backbone reads when their batch is asked for. Each batch is a chunk."""

    def __init__(
        self,
        sentences: Sequence[Sentence],
        read: Callable[[Sequence[Sentence]], Float[Tensor, "token size"]],
        device: torch.device,
    ) -> None:
        self.packing = Packing(token_counts(sentences), device)
        self._sentences = sentences
        self._read = read

    def groups(
        self, tokens_per_batch: int, generator: np.random.Generator | None = None
    ) -> list[Ints]:
        ends = accumulate(map(len, chunks(self._sentences)), initial=0)
        return [np.arange(start, stop) for start, stop in pairwise(ends)]

    def batch(self, sentences: Ints) -> Batch:
        vectors = self._read([self._sentences[index] for index in sentences])
        return Batch(self.packing.take(sentences), vectors.float())
