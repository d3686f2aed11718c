"""Ruling out a GPU without torch, which takes over a second to load."""

import ctypes
import sys
from functools import cache
from pathlib import Path

_AMDS_DEVICE = Path("/dev/kfd")  # torch's builds for ROCm give its cards as CUDA's


def may_use_a_gpu(device: str) -> bool:
    """Say whether it takes torch to tell what a --device means, or else it surely means the CPU."""
    if device == "auto":
        return sys.modules.get("torch") is not None or _has_a_driver()
    return device != "cpu"


@cache
def _has_a_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return _AMDS_DEVICE.exists()
    return True
