"""What the benchmarks share."""

import os
import platform
import sys
from pathlib import Path

import torch

from hpner import locations

MOST_BYTES = 2 * 10**9


def conll_2003() -> Path:
    folder = locations.corpora_folder()
    if folder is None or not (folder / "conll2003").is_dir():
        sys.exit("Set HPNER_CORPORA to a folder that holds conll2003.")
    return (folder / "conll2003").resolve()


def machine() -> str:
    threads = torch.get_num_threads()
    return f"{platform.machine()}, {os.cpu_count()} cores, torch {torch.__version__} on {threads}"


def conclude(targets: dict[str, bool]) -> None:
    for target, is_met in targets.items():
        print(f"{'met   ' if is_met else 'MISSED'} {target}")
    sys.exit(0 if all(targets.values()) else 1)
