"""The backbone of a student, and its making from one of Hugging Face's BERTs."""

import json
from dataclasses import asdict, astuple, replace
from typing import Self

import torch
from torch import Tensor, nn

from hpner.networks.neural.backbone import Backbone, Reader
from hpner.networks.neural.small.bert import Bert
from hpner.networks.neural.small.cased_pieces import CASE_TESTS, CasedPieces
from hpner.networks.neural.small.eight_bits import quantized, restored
from hpner.networks.neural.small.sizes import BertSizes
from hpner.networks.neural.tuned import TunedBackbone
from hpner.networks.onnx_sessions import OnnxTransformer
from hpner.system.errors import InputError

_SIZE_NAMES = (
    "vocab_size", "max_position_embeddings", "hidden_size", "intermediate_size",
    "num_attention_heads", "num_hidden_layers", "layer_norm_eps",
)  # fmt: skip
# Each part of a layer, from those that transformers keeps apart.
_LAYER_PARTS = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "mixed_norm": ("attention.output.LayerNorm",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
    "norm": ("output.LayerNorm",),
}


class SmallBackbone(TunedBackbone):
    pieces_kind = CasedPieces

    @classmethod
    def of(cls, pretrained: Backbone) -> Self:
        config = json.loads(pretrained.config_json)
        is_plain = config.get("position_embedding_type", "absolute") == "absolute"
        if (config["model_type"], config.get("hidden_act"), is_plain) != ("bert", "gelu", True):
            cause = "a student's backbone must be a plain BERT, such as a MiniLM"
            raise InputError.at(pretrained.origin, None, cause)
        sizes = BertSizes(*(config[name] for name in _SIZE_NAMES))
        pieces = CasedPieces(*astuple(pretrained.pieces))
        weights = quantized(_renamed(pretrained.weights, sizes))
        return cls(json.dumps(asdict(sizes)), sizes.hidden, pieces, weights, pretrained.origin)

    @property
    def _sizes(self) -> BertSizes:
        return BertSizes(**json.loads(self.config_json))

    def reader(self, device: torch.device) -> Reader:
        if device.type != "cpu":
            return self.trainable(device).eval()
        transformer = OnnxTransformer(self.as_onnx())

        def read(ids: Tensor, mask: Tensor) -> Tensor:
            return torch.from_numpy(transformer(ids.numpy(), mask.numpy()))

        return read

    def as_onnx(self) -> bytes:
        from hpner.networks.neural.small.onnx_bert import bert_graph  # it takes a while to import

        return bert_graph(self._sizes, {name: each.numpy() for name, each in self.weights.items()})

    def trainable(self, device: torch.device) -> nn.Module:
        with torch.device("meta"):
            model = Bert(self._sizes)
        model.load_state_dict(restored(self.weights), assign=True)
        return model.to(device)

    def states(self, model: Reader, ids: Tensor, mask: Tensor) -> Tensor:
        states: Tensor = model(ids, mask)
        return states

    def with_weights_of(self, model: nn.Module) -> Self:
        return replace(self, weights=quantized(model.state_dict()), identity=None)


def _renamed(theirs: dict[str, Tensor], sizes: BertSizes) -> dict[str, Tensor]:
    first_segment = theirs["embeddings.token_type_embeddings.weight"][0]
    ours = {
        "pieces": theirs["embeddings.word_embeddings.weight"],
        "positions": theirs["embeddings.position_embeddings.weight"],
        "cases": first_segment.repeat(len(CASE_TESTS) + 1, 1),  # so at first it reads as theirs
    }
    for kind in ("weight", "bias"):
        ours[f"norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
        for layer in range(sizes.layers):
            for name, parts in _LAYER_PARTS.items():
                tensors = [theirs[f"encoder.layer.{layer}.{part}.{kind}"] for part in parts]
                ours[f"layers.{layer}.{name}.{kind}"] = torch.cat(tensors)
    return ours
