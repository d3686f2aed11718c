"""Loading word vectors and backbones from a text file or a Hugging Face model."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from jaxtyping import Float
from safetensors import safe_open
from tokenizers import Tokenizer, models, normalizers
from torch import Tensor

from hpner.networks import hub
from hpner.networks.neural.backbone import Backbone, stored_weights
from hpner.networks.neural.vectors import PieceTable, WordVectors, as_in_running_text
from hpner.networks.neural.word_pieces import WordPieces
from hpner.system import locations
from hpner.system.errors import InputError, shorten
from hpner.system.extras import import_transformers
from hpner.text.plain_files import read_lines
from hpner.text.sentences import Sentence

_COMPONENTS = 256
_SPREAD = 0.5  # the standard deviation that the encoder's initial weights suit
_EMBEDDING_NAMES = ("word_embeddings.weight", "wte.weight", "embed_tokens.weight", "shared.weight")
_HUB_NAME = re.compile(r"([\w.-]+/)?[\w.-]+(?<!\.txt)(?<!\.vec)(?<!\.bin)")
_UNKNOWN = "[no such word]"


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


def file_vectors(path: Path) -> WordVectors:
    """Read GloVe's or word2vec's text format. A table with no capitals is used in lower case."""
    lines = read_lines(path, "UTF-8")  # --encoding is for the corpus alone
    rows = [(number, line.rstrip()) for number, line in enumerate(lines, start=1)]
    rows = [(number, line.replace("\t", " ")) for number, line in rows if line]
    if rows and re.fullmatch(r"\d+ \d+", rows[0][1]):  # word2vec's count and size
        del rows[0]
    size = len(rows[0][1].split()) - 1 if rows else 0
    if size < 2:
        raise InputError.at(path, None, "expected a word and its numbers on each line")
    vectors = {_UNKNOWN: np.zeros(size, dtype=np.float32)}
    for number, line in rows:
        vectors.setdefault(*_word_and_vector(path, number, line, size))

    vocabulary = {word: index for index, word in enumerate(vectors)}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token=_UNKNOWN))
    if not any(word.istitle() and word.isalpha() for word in vectors):
        tokenizer.normalizer = normalizers.Lowercase()
    table = torch.from_numpy(np.stack(list(vectors.values())))
    return WordVectors((PieceTable.quantized(tokenizer.to_str(), _rescaled(table)),), path.name)


def _word_and_vector(path: Path, number: int, line: str, size: int) -> tuple[str, np.ndarray]:
    word, *numbers = line.rsplit(" ", size)  # GloVe's largest table has words that hold a space
    has_more = re.search(r" -?\d+(\.\d+)?(e-?\d+)?$", word)
    try:
        vector = np.array(numbers, dtype=np.float32)
        if len(vector) == size and np.isfinite(vector).all() and not has_more:
            return word, vector
    except ValueError:
        pass
    raise InputError.at(path, number, f"expected a word and {size} numbers, not {shorten(line)}")


def _principal_components(table: Float[Tensor, "piece wide"], size: int) -> Tensor:
    centred = table.double() - table.double().mean(dim=0)
    _, axes = torch.linalg.eigh(centred.T @ centred)
    return _rescaled(centred @ axes.flip(1)[:, :size])


def _rescaled(table: Tensor) -> Tensor:
    return (table * _SPREAD / table.std().clamp(min=1e-12)).float()
