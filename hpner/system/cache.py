"""What is slow to compute, kept on disk under the content of all that decides it."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from hpner.system import locations
from hpner.system.errors import InputError
from hpner.system.files import json_digest, write_whole

Arrays = dict[str, NDArray[Any]]
_VERSION = 1  # raise it whenever a model would compute something else from the same key


def folder() -> Path:
    return locations.home() / "cache"


def path_for(kind: str, *key: object) -> Path:
    """Give the file for a key, which must be fit for JSON."""
    name = json_digest([_VERSION, *key])[:24]
    return folder() / f"{kind}-{name}.safetensors"


def arrays(path: Path, compute: Callable[[], Arrays]) -> Arrays:
    """Load the arrays, or compute and keep them. A damaged or unwritable file costs only time."""
    with suppress(OSError, safetensors.SafetensorError):
        return safetensors.numpy.load(path.read_bytes())
    computed = compute()
    with suppress(InputError):
        write(path, computed)
    return computed


def write(path: Path, content: Arrays) -> None:
    contiguous = {name: np.ascontiguousarray(array) for name, array in content.items()}
    write_whole(path, safetensors.numpy.save(contiguous))
