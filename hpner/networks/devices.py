"""Choosing where a model runs."""

import os
import platform

import torch

from hpner.system.errors import InputError, shorten


def choose_device(name: str = "auto") -> torch.device:
    if name not in ("auto", "cpu", "cuda"):
        raise InputError(f"unknown device {shorten(name)}; choose from auto, cpu, cuda")
    if name != "cpu" and torch.cuda.is_available():
        return torch.device("cuda")
    if name == "cuda":
        raise InputError("no CUDA GPU is available to torch on this machine; use --device cpu")
    return torch.device("cpu")


def fast_dtype(device: torch.device) -> torch.dtype:
    """Choose a transformer's precision: 16 bits where the hardware multiplies them itself."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(False) else torch.float32
    features = torch.cpu.get_capabilities()
    is_native = device.type == "cpu" and (features.get("avx512_bf16") or features.get("amx_bf16"))
    return torch.bfloat16 if is_native else torch.float32


def hardware(device: torch.device) -> str:
    """Describe this machine. A cluster's workers may differ."""
    gpu = f", {torch.cuda.get_device_name()}" if device.type == "cuda" else ""
    vectors = torch.backends.cpu.get_cpu_capability()
    cores = f"{os.cpu_count()} {platform.machine()} cores"
    return f"{cores} ({vectors}){gpu}, torch {torch.__version__}"
