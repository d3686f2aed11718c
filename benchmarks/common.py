"""What the benchmarks share."""

import os
import platform
import subprocess
import sys
import time
from pathlib import Path

import torch

from hpner import locations

MOST_BYTES = 2 * 10**9


def corpus_path(name: str) -> Path:
    folder = locations.corpora_folder()
    if folder is None or not (folder / name).is_dir():
        sys.exit(f"Set HPNER_CORPORA to a folder that holds {name}.")
    return (folder / name).resolve()


def measured(*arguments: str | Path) -> tuple[float, int]:
    """The seconds and peak bytes of a new Python process, from its start to its end."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments]) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The measured command failed.")
    return time.perf_counter() - start, 1024 * usage.ru_maxrss


def measured_training(*arguments: str | Path) -> tuple[float, int]:
    return measured("-m", "hpner", "train", *arguments, "--device", "cpu")


def machine() -> str:
    threads = torch.get_num_threads()
    return f"{platform.machine()}, {os.cpu_count()} cores, torch {torch.__version__} on {threads}"


def conclude(targets: dict[str, bool]) -> None:
    for target, is_met in targets.items():
        print(f"{'met   ' if is_met else 'MISSED'} {target}")
    sys.exit(0 if all(targets.values()) else 1)
