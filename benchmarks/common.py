"""What the benchmarks share."""

import os
import platform
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import torch

from hpner.system import locations

MOST_BYTES = 2 * 10**9


def corpus_path(name: str) -> Path:
    folder = locations.corpora_folder()
    if folder is None or not (folder / name).is_dir():
        sys.exit(f"Set HPNER_CORPORA to a folder that holds {name}.")
    return (folder / name).resolve()


class Use(NamedTuple):
    """`peak` is in bytes, and `messages` is the standard error."""

    seconds: float
    peak: int
    messages: str
    cpu_seconds: float


def measured(*arguments: str | Path, typed: str = "") -> Use:
    """Run a new Python process, with `typed` as its input, and measure it from start to end."""
    command = [sys.executable, "-m", "benchmarks.peak", *arguments]
    start, cpu_start = time.perf_counter(), _childrens_cpu_seconds()
    done = subprocess.run(command, input=typed, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"The measured command failed:\n{done.stderr}")
    seconds, cpu_seconds = time.perf_counter() - start, _childrens_cpu_seconds() - cpu_start
    return Use(seconds, int(done.stdout), done.stderr, cpu_seconds)


def _childrens_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def measured_training(*arguments: str | Path) -> tuple[float, int]:
    return measured("-m", "hpner", "train", *arguments, "--device", "cpu")[:2]


def machine() -> str:
    threads = torch.get_num_threads()
    return f"{platform.machine()}, {os.cpu_count()} cores, torch {torch.__version__} on {threads}"


def conclude(targets: dict[str, bool]) -> None:
    for target, is_met in targets.items():
        print(f"{'met   ' if is_met else 'MISSED'} {target}")
    sys.exit(0 if all(targets.values()) else 1)
