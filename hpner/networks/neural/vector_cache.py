"""A frozen backbone's vectors for a corpus, kept on disk by content, a chunk to a file."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import psutil
import torch
from filelock import FileLock, Timeout
from torch import Tensor

from hpner.networks.neural.backbone import Advance, Backbone
from hpner.system import cache
from hpner.system.errors import InputError, naming
from hpner.system.files import nearest_existing, prepare_workspace_for
from hpner.text.passages import passages
from hpner.text.sentences import Sentence

_BYTES_PER_NUMBER = 2
_WAYS_OUT = "take a smaller backbone or corpus, or use --fine-tune, which keeps no vectors"

Chunks = Sequence[list[Sentence]]


def cached(backbone: Backbone, chunks: Chunks, device: torch.device) -> Iterator[Tensor]:
    for chunk in chunks:
        yield _vectors(backbone, chunk, device)


def missing(backbone: Backbone, chunks: Chunks) -> Chunks:
    return [chunk for chunk in chunks if not _path(backbone, chunk).exists()]


def check_room(backbone: Backbone, chunks: Chunks, device: torch.device) -> None:
    """Training holds all the vectors in memory too."""
    folder = cache.folder()
    disk = shutil.disk_usage(nearest_existing(folder)).free
    is_gpu = device.type == "cuda"
    memory = torch.cuda.mem_get_info()[0] if is_gpu else psutil.virtual_memory().available
    for place, own, free in (
        (f"on the disk of {folder}", missing(backbone, chunks), disk),
        ("in the GPU's memory" if is_gpu else "in memory", chunks, memory),
    ):
        if (needed := _BYTES_PER_NUMBER * backbone.size * _tokens(own)) > free:
            sizes = f"{needed / 1e9:.3g} GB {place}, where {free / 1e9:.3g} GB are free"
            raise InputError(f"{backbone.origin}'s vectors would take {sizes}; {_WAYS_OUT}")


def fill(backbone: Backbone, chunks: Chunks, device: torch.device, advance: Advance) -> None:
    """Runs that share a cache share the work: each takes the chunks that no other has in hand."""
    with naming(cache.folder()):
        prepare_workspace_for(cache.folder())
    total, done = _tokens(chunks), 0
    for waiting in (0, -1):
        for chunk in missing(backbone, chunks):
            path, size = _path(backbone, chunk), _tokens([chunk])

            def within(share: float, before: int = done, size: int = size) -> None:
                advance((before + share * size) / total)

            with naming(path), suppress(Timeout), FileLock(path.with_suffix(".lock"), waiting):
                if not path.exists():
                    cache.write(path, _arrays(backbone.frozen(chunk, device, within)))
                done += size


def _vectors(backbone: Backbone, chunk: list[Sentence], device: torch.device) -> Tensor:
    stored = cache.arrays(_path(backbone, chunk), lambda: _arrays(backbone.frozen(chunk, device)))
    return torch.from_numpy(stored["vectors"])


def _arrays(vectors: Tensor) -> cache.Arrays:
    return {"vectors": vectors.numpy(force=True)}


def _tokens(chunks: Chunks) -> int:
    return sum(len(sentence.tokens) for chunk in chunks for sentence in chunk)


def _path(backbone: Backbone, chunk: list[Sentence]) -> Path:
    assert backbone.identity, "only a stored backbone has a cache"
    words = [[word for s in passage for word in s.tokens] for passage in passages(chunk)]
    return cache.path_for("vectors", backbone.identity, words)
