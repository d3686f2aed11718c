"""`removed-corpora.json`: the models and predictions that were made for a corpus that is gone.

A model knows its corpus only by name, and another corpus may take that name.
"""

import copy
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from hpner.models.model import Model
from hpner.system import locations, versioned
from hpner.system.files import write_whole

FORMAT_VERSION = 1
RECORD_NAME = "removed-corpora.json"


@dataclass(frozen=True)
class _Record:
    left_behind: dict[str, str]  # each model's identity, by its folder in the workspace


def detached(model: Model, folder: Path) -> Model:
    """Give the model in a folder. If its corpus was removed, it names it as no corpus is named."""
    if not folder.is_relative_to(locations.home()) or _read().get(_place(folder)) != model.identity:
        return model
    apart = copy.copy(model)  # a kind may keep the models that it has opened
    apart.corpus = f"{model.corpus} (removed)"
    return apart


def record(models: Mapping[Path, Model]) -> None:
    """Note that the corpus of the models in these folders is being removed."""
    if models:
        _write(_read() | {_place(folder): model.identity for folder, model in models.items()})


def forget(folder: Path) -> None:
    """Drop a removed model, since the same model may be made again for a corpus that is here."""
    recorded = _read()
    if recorded.pop(_place(folder), None):
        _write(recorded)


def _place(folder: Path) -> str:
    return folder.relative_to(locations.home()).as_posix()


def _read() -> dict[str, str]:
    path = locations.home() / RECORD_NAME
    if not path.is_file():
        return {}
    return versioned.read(path, FORMAT_VERSION, _Record, "delete it").left_behind


def _write(left_behind: dict[str, str]) -> None:
    content = versioned.dumped(FORMAT_VERSION, asdict(_Record(left_behind)), indent=1)
    write_whole(locations.home() / RECORD_NAME, content)
