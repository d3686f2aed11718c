"""A frozen backbone's vectors for a corpus, kept on disk by content, a chunk to a file."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import torch
from filelock import FileLock, Timeout
from torch import Tensor

from hpner.networks.neural.backbone import Backbone
from hpner.networks.neural.word_pieces import Advance
from hpner.system import cache
from hpner.system.errors import InputError, naming
from hpner.system.files import nearest_existing, prepare_workspace_for
from hpner.text.sentences import Sentence

_BYTES_PER_NUMBER = 2
_WAYS_OUT = "take a smaller backbone or corpus, or use --model semi-crf --fine-tune"

Chunks = Sequence[list[Sentence]]


def cached(backbone: Backbone, chunks: Chunks, device: torch.device) -> Iterator[Tensor]:
    for chunk in chunks:
        stored = cache.arrays(_path(backbone, chunk), partial(_arrays, backbone, chunk, device))
        yield torch.from_numpy(stored["vectors"])


def missing(backbone: Backbone, chunks: Chunks) -> Chunks:
    return [chunk for chunk in chunks if not _path(backbone, chunk).exists()]


def check_room(backbone: Backbone, chunks: Chunks, device: torch.device) -> None:
    """Refuse vectors that would not fit on the disk, or in memory, where training holds them."""
    folder = cache.folder()
    disk = shutil.disk_usage(nearest_existing(folder)).free
    is_gpu = device.type == "cuda"
    memory = torch.cuda.mem_get_info()[0] if is_gpu else psutil.virtual_memory().available
    for place, stored, free in (
        (f"on the disk of {folder}", missing(backbone, chunks), disk),
        ("in the GPU's memory" if is_gpu else "in memory", chunks, memory),
    ):
        needed = _BYTES_PER_NUMBER * backbone.size * _tokens(stored)
        if needed > free:
            sizes = f"{needed / 1e9:.3g} GB {place}, where {free / 1e9:.3g} GB are free"
            raise InputError(f"{backbone.origin}'s vectors would take {sizes}; {_WAYS_OUT}")


def fill(backbone: Backbone, chunks: Chunks, device: torch.device, advance: Advance) -> None:
    """Write the missing chunks. Of runs that share a cache, each takes those that no other has."""
    with naming(cache.folder()):
        prepare_workspace_for(cache.folder())
    total = _tokens(chunks)
    done = 0
    for timeout in (0, -1):  # pass over the locked chunks, and then wait for them
        for chunk in missing(backbone, chunks):
            path = _path(backbone, chunk)
            size = _tokens([chunk])

            def within(share: float, before: int = done, size: int = size) -> None:
                advance((before + share * size) / total)

            with naming(path), suppress(Timeout), FileLock(path.with_suffix(".lock"), timeout):
                if not path.exists():
                    cache.write(path, _arrays(backbone, chunk, device, within))
                done += size


def _arrays(backbone: Backbone, *arguments: Any) -> cache.Arrays:
    return {"vectors": backbone.frozen(*arguments).numpy(force=True)}


def _tokens(chunks: Chunks) -> int:
    return sum(len(sentence.tokens) for chunk in chunks for sentence in chunk)


def _path(backbone: Backbone, chunk: list[Sentence]) -> Path:
    assert backbone.identity, "only a stored backbone has a cache"
    return cache.path_for("vectors", backbone.identity, backbone.runs(chunk))
