"""An unfinished training run, saved after each pass so that it can go on after a kill."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from hpner.networks.storage.card import Pass
from hpner.system import versioned
from hpner.system.errors import InputError
from hpner.system.files import write_whole

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Progress:
    history: tuple[Pass, ...]
    tensors: dict[str, Tensor]
    generator: dict[str, Any]


def progress_path(folder: Path, key: str) -> Path:
    """Named by the run's key, so that no run takes up or replaces another's progress."""
    return folder / f".progress-{key[:12]}.safetensors"


def save_progress(path: Path, progress: Progress) -> None:
    history = [asdict(entry) for entry in progress.history]
    facts = {"format": FORMAT_VERSION, "history": history, "generator": progress.generator}
    write_whole(path, safetensors.torch.save(progress.tensors, {"hpner": json.dumps(facts)}))


def load_progress(path: Path) -> Progress | None:
    if not path.exists():
        return None
    try:
        with safe_open(path, "pt") as file:
            facts = json.loads(file.metadata()["hpner"])
        if facts["format"] == FORMAT_VERSION:
            history = tuple(Pass(**entry) for entry in facts["history"])
            return Progress(history, safetensors.torch.load(path.read_bytes()), facts["generator"])
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        cause = f"this saved progress cannot be read ({error}); delete it to start afresh"
        raise InputError.at(path, None, cause) from None
    raise versioned.other_version(path, facts["format"], FORMAT_VERSION)
