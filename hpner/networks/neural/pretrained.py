"""Loading word vectors and backbones from a text file or a Hugging Face model."""

import json
import re
from dataclasses import replace

import torch
from jaxtyping import Float
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor

from hpner.networks import hub
from hpner.networks.neural.backbone import Backbone, stored_weights
from hpner.networks.neural.vector_files import file_vectors
from hpner.networks.neural.vectors import PieceTable, WordVectors, as_in_running_text, rescaled
from hpner.networks.neural.word_pieces import WordPieces
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.system.extras import import_transformers
from hpner.text.sentences import Sentence

_COMPONENTS = 256
_EMBEDDING_NAMES = ("word_embeddings.weight", "wte.weight", "embed_tokens.weight", "shared.weight")
_HUB_NAME = re.compile(r"([\w.-]+/)?[\w.-]+(?<!\.txt)(?<!\.vec)(?<!\.bin)")


def pretrained_vectors(source: str) -> WordVectors:
    path = locations.user_path(source)
    if path.exists() or source.startswith(".") or not _HUB_NAME.fullmatch(source):
        return file_vectors(path)
    return hub_vectors(source)


def pretrained_backbone(source: str) -> Backbone:
    """Load a backbone by hub name or folder. It reads a word, so a broken one fails at once."""
    transformers = import_transformers(for_backbone=True)
    path = locations.user_path(source)
    place = str(path) if path.is_dir() else source
    origin = path.resolve().name if path.is_dir() else source
    with hub.loading(source):
        try:
            config = transformers.AutoConfig.from_pretrained(place, trust_remote_code=False)
        except OSError as error:
            cause = "no such folder, and no Hugging Face model of this name could be fetched"
            raise InputError.at(source, None, f"{cause}; check the name and the network") from error
        if config.is_encoder_decoder:
            raise InputError.at(source, None, "it is an encoder with a decoder; take an encoder")
        model, report = transformers.AutoModel.from_pretrained(
            place, dtype=torch.half, trust_remote_code=False, output_loading_info=True
        )
        tokenizer = hub.tokenizer_of(place, None)
        missing = report["missing_keys"]
        hub.check_whole(source, [key for key in missing if "pooler" not in key])
        weights = {key: value for key, value in stored_weights(model).items() if key not in missing}
        pieces = WordPieces.of(tokenizer, config)
        pieces = replace(pieces, tokenizer_json=as_in_running_text(pieces.tokenizer_json))
        described = config.to_dict()
        for key in ("_name_or_path", "transformers_version"):  # neither changes the model
            described.pop(key, None)
        described_json = json.dumps(described, sort_keys=True)
        backbone = Backbone(described_json, config.hidden_size, pieces, weights, origin)
        backbone.frozen([Sentence(("a",))], torch.device("cpu"))
    return backbone


def hub_vectors(name: str) -> WordVectors:
    return WordVectors((PieceTable.quantized(*_hub_table(name)),), name)


def _hub_table(name: str) -> tuple[str, Float[Tensor, "piece size"]]:
    """Fetch a model's tokenizer, and the principal components of its input embeddings."""
    tokenizer_path = hub.download(name, "tokenizer.json", "file")
    with safe_open(hub.download(name, "model.safetensors", "file"), "pt") as weights:
        keys = [key for key in weights.keys() if key.endswith(_EMBEDDING_NAMES)]  # noqa: SIM118
        if not keys:
            raise InputError.at(name, None, "this model has no table of word embeddings")
        table = _principal_components(weights.get_tensor(keys[0]), _COMPONENTS)
    return as_in_running_text(Tokenizer.from_file(tokenizer_path).to_str()), table


def _principal_components(table: Float[Tensor, "piece wide"], size: int) -> Tensor:
    centred = table.double() - table.double().mean(dim=0)
    _, axes = torch.linalg.eigh(centred.T @ centred)
    components = centred @ axes.flip(1)[:, :size]
    return rescaled(components, components.std())
