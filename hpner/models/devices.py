"""Choosing where a model runs."""

import torch

from hpner.errors import InputError, shorten


def choose_device(name: str = "auto") -> torch.device:
    if name not in ("auto", "cpu", "cuda"):
        raise InputError(f"unknown device {shorten(name)}; choose from auto, cpu, cuda")
    if name == "cpu":
        return torch.device("cpu")
    if torch.cuda.is_available():
        return torch.device("cuda")
    if name == "cuda":
        raise InputError("no CUDA GPU is available to torch on this machine; use --device cpu")
    return torch.device("cpu")
