"""A pretrained transformer, which gives each word a vector from its whole passage."""

import json
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

import torch
from jaxtyping import Float
from torch import Tensor, nn
from torch.nn import functional

from hpner.networks.devices import fast_dtype
from hpner.networks.neural.word_pieces import WordPieces
from hpner.system.extras import import_transformers
from hpner.text.passages import passages
from hpner.text.sentences import Sentence

Advance = Callable[[float], object]


class _Kept:
    """A backbone's model on each device, and the latest question with its answer."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.models: dict[torch.device, nn.Module] = {}
        self.asked: object = None
        self.answer = torch.empty(0)


@dataclass(frozen=True, eq=False)
class Backbone:
    """A word's vector is the mean over all layers and all its pieces.

    `identity` is a digest of the stored backbone, and None for one that is not stored yet.
    """

    config_json: str
    size: int
    pieces: WordPieces
    weights: dict[str, Tensor]
    origin: str
    identity: str | None = None
    _kept: _Kept = field(default_factory=_Kept, init=False)

    def with_weights_of(self, model: nn.Module) -> "Backbone":
        return replace(self, weights=stored_weights(model), identity=None)

    def build(self, device: torch.device, dtype: torch.dtype) -> nn.Module:
        transformers = import_transformers()
        stored = json.loads(self.config_json)
        config = transformers.CONFIG_MAPPING[stored["model_type"]].from_dict(stored)
        with torch.random.fork_rng(devices=[]):  # an unused layer may be filled at random
            model = transformers.MODEL_MAPPING[type(config)].from_pretrained(
                None, config=config, state_dict=self.weights, dtype=dtype
            )
        built: nn.Module = model.to(device).eval()
        return built

    def read(
        self, model: nn.Module, sentences: Sequence[Sentence], advance: Advance = lambda _: None
    ) -> Float[Tensor, "token size"]:
        def forward(ids: Tensor, mask: Tensor) -> Tensor:
            layers = model(input_ids=ids, attention_mask=mask, output_hidden_states=True)
            return _mean_of(layers.hidden_states[1:])

        runs = [[word for s in passage for word in s.tokens] for passage in passages(sentences)]
        return self.pieces.read(runs, forward, "mean", next(model.parameters()).device, advance)

    @torch.no_grad()
    def frozen(
        self, sentences: Sequence[Sentence], device: torch.device, advance: Advance = lambda _: None
    ) -> Float[Tensor, "token size"]:
        """The latest answer is kept, since an ensemble's members ask the same in turn."""
        asked = device, [(s.tokens, s.document) for s in sentences]
        kept = self._kept
        with kept.lock:
            if device not in kept.models:
                kept.models[device] = self.build(device, fast_dtype(device))
            if kept.asked != asked:
                kept.answer = self.read(kept.models[device], sentences, advance).half()
                kept.asked = asked
            return kept.answer


def stored_weights(model: nn.Module) -> dict[str, Tensor]:
    """In 16 bits, and each in memory of its own."""
    return {
        name: tensor.to("cpu", torch.half if tensor.is_floating_point() else None, copy=True)
        for name, tensor in model.state_dict().items()
    }


def _mean_of(layers: Sequence[Tensor]) -> Tensor:
    """Each layer is normalized first, because in some models the last dwarf the rest."""
    normal = (functional.layer_norm(layer, layer.shape[-1:]).float() for layer in layers)
    return reduce(torch.add, normal) / len(layers)
