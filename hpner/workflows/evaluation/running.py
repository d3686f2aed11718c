"""The workspace's models at work. Each reads a text once, and then decodes it at any settings."""

import threading
from collections.abc import Callable
from functools import lru_cache

import torch
from torch import Tensor

from hpner.models.decoding import Decodes
from hpner.models.devices import choose_device
from hpner.models.network import Network
from hpner.models.neural import NeuralNetwork
from hpner.models.pooling import Pool
from hpner.models.token_classifier import TagDecoder
from hpner.models.voting import decoder_for
from hpner.store import cache, networks, vector_cache
from hpner.workflows.evaluation.splits import Text
from hpner.workflows.models import hub
from hpner.workflows.models.sources import FromHub, Model, Pooled, Runnable, Trained
from hpner.workflows.tagging.tagger import Tagger, load_tagger


def decoder(model: Model, text: Text, device: str = "auto") -> Decodes:
    """A thread that asks while another is reading the text waits for that reading."""
    with _lock_of(model, text):
        return _decoder(model, text, device)


@lru_cache(maxsize=2)
def tagger(model: Runnable) -> Tagger:
    return load_tagger(model)


def logits(
    model: FromHub, text: Text, advance: Callable[[float], object] = lambda _: None
) -> Tensor:
    """They take minutes on a CPU, and so are kept on disk."""

    def read() -> cache.Arrays:
        found = hub.load(model.card, choose_device()).logits(text.sentences, advance)
        return {"logits": found.numpy(force=True)}

    path = cache.path_for("logits", model.content, text.tokens_digest)
    return torch.from_numpy(cache.arrays(path, read)["logits"])


@lru_cache(maxsize=64)
def _lock_of(_model: Model, _text: Text) -> threading.Lock:
    return threading.Lock()


@lru_cache(maxsize=24)
def _decoder(model: Model, text: Text, device: str) -> Decodes:
    if isinstance(model, Pooled):
        return Pool(
            [decoder(own, text, device) for own in model.members], text.sentences, model.echo
        )
    if isinstance(model, FromHub):
        tags, renames = hub.tags_of(model.card), dict(model.card.renames)
        return TagDecoder(logits(model, text), tags, renames, text.sentences)
    assert isinstance(model, Trained)
    return decoder_for(_members(model, device), text.sentences)


@lru_cache(maxsize=8)
def _members(model: Trained, device: str) -> tuple[Network, ...]:
    members = networks.load(model.folder, choose_device(device), model.card).members
    for member in members:
        if isinstance(member, NeuralNetwork):
            member.cache = vector_cache.cached
    return members
