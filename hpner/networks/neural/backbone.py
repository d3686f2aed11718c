"""A pretrained transformer, which gives each word a vector from its whole passage."""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

import torch
from jaxtyping import Float
from torch import Tensor, nn
from torch.nn import functional

from hpner.networks.devices import fast_dtype
from hpner.networks.neural.word_pieces import Advance, WordPieces
from hpner.system.extras import import_transformers
from hpner.text.passages import passages
from hpner.text.sentences import Sentence


class _Cache:
    """A backbone's model on each device, and the latest question with its answer."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.models: dict[torch.device, nn.Module] = {}
        self.asked: object = None
        self.answer = torch.empty(0)


@dataclass(frozen=True, eq=False)
class Backbone:
    """A transformer's weights and pieces. A word's vector is the mean over its layers and pieces.

    `identity` is a digest of the stored backbone, and None for one that is not stored yet.
    """

    config_json: str
    size: int
    pieces: WordPieces
    weights: dict[str, Tensor]
    origin: str
    identity: str | None = None
    _cache: _Cache = field(default_factory=_Cache, init=False)

    def with_weights_of(self, model: nn.Module) -> "Backbone":
        return replace(self, weights=stored_weights(model), identity=None)

    def build(self, device: torch.device, dtype: torch.dtype) -> nn.Module:
        transformers = import_transformers()
        stored = json.loads(self.config_json)
        config = transformers.CONFIG_MAPPING[stored["model_type"]].from_dict(stored)
        if stored["model_type"] == "xlnet":  # its positions are in 32 bits whatever its weights are
            dtype = torch.float32
        with torch.random.fork_rng(devices=[]):  # an unused layer may be filled at random
            model = transformers.MODEL_MAPPING[type(config)].from_pretrained(
                None, config=config, state_dict=self.weights, dtype=dtype
            )
        built: nn.Module = model.to(device).eval()
        return built

    def read(
        self, model: nn.Module, sentences: Sequence[Sentence], advance: Advance | None = None
    ) -> Float[Tensor, "token size"]:
        def forward(ids: Tensor, mask: Tensor) -> Tensor:
            layers = model(input_ids=ids, attention_mask=mask, output_hidden_states=True)
            return _mean_of(layers.hidden_states[1:])

        device = next(model.parameters()).device
        return self.pieces.read(passage_words(sentences), forward, "mean", device, advance)

    @torch.no_grad()
    def frozen(
        self, sentences: Sequence[Sentence], device: torch.device, advance: Advance | None = None
    ) -> Float[Tensor, "token size"]:
        """Read with fixed weights. The latest answer is kept, as an ensemble's members all ask."""
        asked = device, [(s.tokens, s.document) for s in sentences]
        cache = self._cache
        with cache.lock:
            if device not in cache.models:
                cache.models[device] = self.build(device, fast_dtype(device))
            if cache.asked != asked:
                cache.answer = self.read(cache.models[device], sentences, advance).half()
                cache.asked = asked
            return cache.answer


def passage_words(sentences: Sequence[Sentence]) -> list[list[str]]:
    return [[word for s in passage for word in s.tokens] for passage in passages(sentences)]


def stored_weights(model: nn.Module) -> dict[str, Tensor]:
    """Copy a model's weights to the CPU in 16 bits, each into memory of its own."""
    return {
        name: tensor.to("cpu", torch.half if tensor.is_floating_point() else None, copy=True)
        for name, tensor in model.state_dict().items()
    }


def _mean_of(layers: Sequence[Tensor]) -> Tensor:
    """Average the layers once each is normalized, as in some models the last dwarf the rest."""
    normal = (functional.layer_norm(layer, layer.shape[-1:]).float() for layer in layers)
    return reduce(torch.add, normal) / len(layers)
