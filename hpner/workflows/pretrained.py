"""Word vectors from a Hugging Face model's input embeddings."""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from jaxtyping import Float
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor

from hpner.models.vectors import WordVectors


def hub_vectors(name: str, size: int = 256) -> WordVectors:
    tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    with safe_open(hf_hub_download(name, "model.safetensors"), "pt") as weights:
        key = next(k for k in weights.keys() if k.endswith("word_embeddings.weight"))
        table = weights.get_tensor(key).float()
    return WordVectors.quantized(tokenizer.to_str(), _principal_components(table, size), name)


def _principal_components(table: Float[Tensor, "piece wide"], size: int) -> Float[Tensor, "piece size"]:
    centred = (table - table.mean(dim=0)).double()
    _, axes = torch.linalg.eigh(centred.T @ centred)
    reduced = centred @ axes.flip(1)[:, :size]
    return (reduced * 0.5 / reduced.std()).float()
