"""Saving and loading a trained network.

Tensor files are named by their content and `model.json` is renamed into place last, so a crash
at any point leaves the old checkpoint or the new one.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from hpner import locations
from hpner.errors import InputError
from hpner.models.network import Network
from hpner.models.vectors import WordVectors
from hpner.store.card import CARD_NAME, Card, Training, damaged, read_card

_TENSOR_FILE = re.compile(r"(weights|vectors)-[0-9a-f]{12}\.safetensors")


@dataclass(frozen=True, eq=False)
class Checkpoint:
    network: Network
    training: Training


def prepare_destination(folder: Path, *, overwrite: bool) -> None:
    """Call it before training, so that an unusable folder costs no time."""
    try:
        if folder.is_file():
            raise InputError.at(folder, None, "this is a file; a checkpoint is a folder")
        if (folder / CARD_NAME).exists():
            if not overwrite:
                cause = "a checkpoint is already here; choose another folder, or use --overwrite"
                raise InputError.at(folder, None, cause)
            read_card(folder)  # another program's model.json is not ours to replace
        elif any(not _TENSOR_FILE.fullmatch(path.name) for path in folder.glob("[!.]*")):
            raise InputError.at(folder, None, "the folder holds other files; choose a new one")
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise InputError.at(folder, None, f"{nearest} is not a folder that you can write to")
    except OSError as error:
        raise InputError.from_os(error, folder) from None


def save(checkpoint: Checkpoint, folder: Path, *, overwrite: bool = False) -> None:
    prepare_destination(folder, overwrite=overwrite)
    network = checkpoint.network
    weights = {name: tensor.cpu() for name, tensor in network.state_dict().items()}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        card = Card(
            network.config,
            network.temperature,
            checkpoint.training,
            _write_tensors(folder, "weights", weights),
            _write_tensors(folder, "vectors", _as_tensors(network.vectors)),
        )
        _write_whole(folder / CARD_NAME, card.to_json().encode())
        current = {file_name("weights", card.weights), file_name("vectors", card.vectors)}
        for path in folder.iterdir():
            if _TENSOR_FILE.fullmatch(path.name) and path.name not in current:
                path.unlink()
    except OSError as error:
        raise InputError.from_os(error, folder) from None


def load(folder: Path, device: torch.device) -> Checkpoint:
    card = read_card(folder)
    weights = _read_tensors(folder / file_name("weights", card.weights), card.weights)
    vectors = _load_vectors(folder, card.vectors)
    try:
        # Loading must not move the caller's random numbers.
        with torch.random.fork_rng(devices=[]):
            network = Network(card.network, vectors, card.temperature)
        network.load_state_dict(weights)
    except RuntimeError:
        raise damaged(folder / CARD_NAME, "it does not describe the weights") from None
    return Checkpoint(network.to(device).eval(), card.training)


def shipped_vectors() -> WordVectors:
    folder = locations.SHIPPED_CHECKPOINTS / "crf"
    return _load_vectors(folder, read_card(folder).vectors)


def verify(folder: Path, card: Card) -> None:
    """A quick look, for listing models, at whether the files are there and whole."""
    weights = folder / file_name("weights", card.weights)
    for path in (weights, _vectors_path(folder, card.vectors)):
        with _reading(path), safe_open(path, "pt"):
            pass


def _vectors_path(folder: Path, digest: str) -> Path:
    """The checkpoint's own table or, if it has none, the one that the shipped models share."""
    name = file_name("vectors", digest)
    places = (folder / name, folder.parent / name, locations.SHIPPED_CHECKPOINTS / name)
    return next((path for path in places if path.is_file()), places[0])


def _load_vectors(folder: Path, digest: str) -> WordVectors:
    tensors = _read_tensors(_vectors_path(folder, digest), digest)
    tokenizer, origin = (tensors[key].numpy().tobytes().decode() for key in ("tokenizer", "origin"))
    return WordVectors(tokenizer, tensors["levels"], tensors["scales"], origin)


def file_name(part: str, digest: str) -> str:
    return f"{part}-{digest[:12]}.safetensors"


def _as_tensors(vectors: WordVectors) -> dict[str, Tensor]:
    texts = {"tokenizer": vectors.tokenizer_json, "origin": vectors.origin}
    encoded = {k: torch.tensor(np.frombuffer(t.encode(), np.uint8)) for k, t in texts.items()}
    return {"levels": vectors.levels, "scales": vectors.scales, **encoded}


def _write_tensors(folder: Path, part: str, tensors: dict[str, Tensor]) -> str:
    content = safetensors.torch.save(tensors)
    digest = hashlib.sha256(content).hexdigest()
    _write_whole(folder / file_name(part, digest), content)
    return digest


def _write_whole(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _read_tensors(path: Path, digest: str) -> dict[str, Tensor]:
    with _reading(path):
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() != digest:
            raise damaged(path, f"this file does not match its digest in {CARD_NAME}")
        return safetensors.torch.load(content)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise damaged(path, "this file is missing") from None
    except OSError as error:
        raise InputError.from_os(error, path) from None
    except SafetensorError as error:
        raise damaged(path, str(error)) from None
