"""A pretrained transformer, which gives each word a vector from its whole passage."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import Any, ClassVar

import torch
from jaxtyping import Float
from torch import Tensor, nn
from torch.nn import functional

from hpner.networks.devices import fast_dtype
from hpner.networks.neural.runs import read_runs, runs_of
from hpner.networks.neural.word_pieces import Advance, WordPieces
from hpner.system.extras import import_transformers
from hpner.system.threads import Lock
from hpner.text.sentences import Sentence

Reader = Callable[..., Any]  # a model, in any form


class _Cache:
    """A backbone's model on each device, and the latest question with its answer."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.models: dict[torch.device, Reader] = {}
        self.asked: object = None
        self.answer = torch.empty(0)


@dataclass(frozen=True, eq=False)
class Backbone:
    """A transformer's weights and pieces. A word's vector is the mean over its layers and pieces.

    `identity` is a digest of the stored backbone, and None for one that is not stored yet.
    """

    pieces_kind: ClassVar[type[WordPieces]] = WordPieces
    reads_windows: ClassVar[bool] = False

    config_json: str
    size: int
    pieces: WordPieces
    weights: dict[str, Tensor]
    origin: str
    identity: str | None = None
    _cache: _Cache = field(default_factory=_Cache, init=False)

    def runs(self, sentences: Sequence[Sentence]) -> list[list[str]]:
        """Give the runs of words that are read together, which decide all of the vectors."""
        return runs_of(sentences, in_windows=self.reads_windows)

    def reader(self, device: torch.device) -> Reader:
        """Build the model in the form that reads fastest."""
        return self.build(device, fast_dtype(device))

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
        if not self.fuses_attention(device):
            model.set_attn_implementation("eager")
        built: nn.Module = model.to(device).eval()
        return built

    def fuses_attention(self, device: torch.device) -> bool:
        """Say no for a GPU, where cuDNN would plan its kernel anew for each batch's shape."""
        return device.type == "cpu"

    def read(
        self,
        model: Reader,
        runs: Sequence[Sequence[str]],
        device: torch.device,
        advance: Advance | None = None,
    ) -> Float[Tensor, "token size"]:
        forward = partial(self.states, model)
        return read_runs(self.pieces, runs, forward, device, advance, in_windows=self.reads_windows)

    def states(self, model: Reader, ids: Tensor, mask: Tensor) -> Tensor:
        """Give a vector for each piece."""
        layers = model(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        return _mean_of(layers.hidden_states[1:])

    def as_onnx(self) -> bytes:
        """Give `states` as a graph for ONNX Runtime."""
        from hpner.networks.onnx_tracing import traced  # onnx takes a while to import

        model = self.build(torch.device("cpu"), torch.float32)
        return traced(model, partial(self.states, model), self.origin)

    @torch.no_grad()
    def frozen(
        self, sentences: Sequence[Sentence], device: torch.device, advance: Advance | None = None
    ) -> Float[Tensor, "token size"]:
        """Read with fixed weights. The latest answer is kept, as an ensemble's members all ask."""
        runs = self.runs(sentences)
        cache = self._cache
        with cache.lock:
            if device not in cache.models:
                cache.models[device] = self.reader(device)
            if cache.asked != (device, runs):
                cache.answer = self.read(cache.models[device], runs, device, advance).half()
                cache.asked = device, runs
            return cache.answer


def stored_weights(model: nn.Module) -> dict[str, Tensor]:
    """Copy a model's weights to the CPU in 16 bits, each into memory of its own."""
    return {
        name: tensor.to("cpu", torch.half if tensor.is_floating_point() else None, copy=True)
        for name, tensor in model.state_dict().items()
    }


def _mean_of(layers: Sequence[Tensor]) -> Tensor:
    """Average the layers once each is normalized, as in some models the last dwarf the rest."""
    size = int(layers[0].shape[-1])  # a plain number, even while it is traced
    normal = (functional.layer_norm(layer, [size]).float() for layer in layers)
    return reduce(torch.add, normal) / len(layers)
