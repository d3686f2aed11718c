"""An ensemble of any models: `ensemble.json`, and a folder for each member under `members`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hpner import versioned
from hpner.errors import check_range
from hpner.models.config import ECHO_RANGE
from hpner.store.files import write_whole
from hpner.store.hub import HUB_CARD_NAME, HubCard, read_hub_card

FORMAT_VERSION = 1
ENSEMBLE_NAME, MEMBERS = "ensemble.json", "members"
RECIPE_FOLDER = ".recipe"  # where the best recipe keeps its members until all are trained


@dataclass(frozen=True)
class Ensemble:
    """`echo` is the weight of equal strings, which was chosen on the dev split of `corpus`.

    `dev` holds the hashes of that split's sentences.
    """

    members: tuple[Path | HubCard, ...]
    echo: float
    corpus: str | None
    dev: tuple[int, ...] = ()


def member_folder(folder: Path, index: int) -> Path:
    return folder / MEMBERS / str(index + 1)


def write_ensemble(
    folder: Path, size: int, echo: float, corpus: str | None, dev: tuple[int, ...]
) -> None:
    """Call it last, when the members are in their folders."""
    stored = {"size": size, "echo": echo, "corpus": corpus, "dev": dev}
    content = versioned.dumped(FORMAT_VERSION, stored)
    write_whole(folder / ENSEMBLE_NAME, content)


def read_ensemble(folder: Path) -> Ensemble:
    with versioned.loaded(folder / ENSEMBLE_NAME, FORMAT_VERSION, "make it again") as stored:
        check_range("its size", stored["size"], (1, 10_000))
        check_range("the weight of equal strings", stored["echo"], ECHO_RANGE)
        places = [member_folder(folder, index) for index in range(stored["size"])]
        echo, corpus = stored["echo"], stored["corpus"] and str(stored["corpus"])
        dev = tuple(np.array(stored["dev"], np.uint32).tolist())
    members = (read_hub_card(p) if (p / HUB_CARD_NAME).exists() else p for p in places)
    return Ensemble(tuple(members), echo, corpus, dev)
