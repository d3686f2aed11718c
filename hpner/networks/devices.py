"""Choosing where a model runs."""

import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from hpner.system.errors import InputError, shorten
from hpner.system.threads import Lock, after_fork

_KERNELS_KEPT = 64  # a step of training needs about 20
_CUDNN_FLAGS = Lock()  # they are the whole process's

# In a forked process, GNU OpenMP waits for ever for its parent's threads. torch's own forked
# workers take one thread too.
after_fork(lambda: torch.set_num_threads(1))


def choose_device(name: str = "auto") -> torch.device:
    if name not in ("auto", "cpu", "cuda"):
        raise InputError(f"unknown device {shorten(name)}; choose from auto, cpu, cuda")
    why_no_gpu = None if name == "cpu" else _why_no_gpu()
    if name == "cuda" and why_no_gpu:
        raise InputError(f"{why_no_gpu}; use --device cpu")
    return torch.device("cpu" if name == "cpu" or why_no_gpu else "cuda")


def _why_no_gpu() -> str | None:
    """Try the GPU, since torch also lists one that it has no kernels for."""
    if not torch.cuda.is_available():
        return "no CUDA GPU is available to torch on this machine"
    try:
        torch.ones(1, device="cuda").add(1).item()
    except RuntimeError as error:
        return f"the installed torch cannot run on this GPU ({str(error).splitlines()[0]})"
    return None


@contextmanager
def exact_lstms(device: torch.device) -> Iterator[None]:
    """Keep cuDNN's LSTMs from TF32, which moves scores in the third digit, and with the batch."""
    if device.type != "cuda":
        yield
        return
    flags: Any = torch.backends.cudnn.rnn
    with _CUDNN_FLAGS:
        before = flags.fp32_precision
        flags.fp32_precision = "ieee"
        try:
            yield
        finally:
            flags.fp32_precision = before


def fast_dtype(device: torch.device) -> torch.dtype:
    """Choose a transformer's precision: 16 bits where the hardware multiplies them itself."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(False) else torch.float32
    features = torch.cpu.get_capabilities()
    is_native = device.type == "cpu" and (features.get("avx512_bf16") or features.get("amx_bf16"))
    if not is_native:
        return torch.float32
    _keep_few_kernels()
    return torch.bfloat16


def _keep_few_kernels() -> None:
    """Limit oneDNN's two caches, whose sizes it reads when it first runs.

    In 16 bits, it compiles a kernel for each shape of batch, and a transformer's seldom recur.
    The 1,024 that it would keep take over a gigabyte.
    """
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, str(_KERNELS_KEPT))


def hardware(device: torch.device) -> str:
    """Describe this machine. A cluster's workers may differ."""
    gpu = f", {torch.cuda.get_device_name()}" if device.type == "cuda" else ""
    vectors = torch.backends.cpu.get_cpu_capability()
    cores = f"{os.cpu_count()} {platform.machine()} cores"
    return f"{cores} ({vectors}){gpu}, torch {torch.__version__}"
