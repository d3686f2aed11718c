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


def measured(*arguments: str | Path) -> Use:
    """Of a new Python process, from its start to its end."""
    start, command = time.perf_counter(), [sys.executable, "-m", "benchmarks.peak", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"The measured command failed:\n{done.stderr}")
    return Use(time.perf_counter() - start, int(done.stdout), done.stderr)


def measured_training(*arguments: str | Path) -> tuple[float, int]:
    return measured("-m", "hpner", "train", *arguments, "--device", "cpu")[:2]


def machine() -> str:
    threads = torch.get_num_threads()
    return f"{platform.machine()}, {os.cpu_count()} cores, torch {torch.__version__} on {threads}"


def conclude(targets: dict[str, bool]) -> None:
    for target, is_met in targets.items():
        print(f"{'met   ' if is_met else 'MISSED'} {target}")
    sys.exit(0 if all(targets.values()) else 1)
