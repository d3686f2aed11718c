"""The models at hand."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from hpner.errors import InputError, naming
from hpner.store import catalog, checkpoints
from hpner.store.ensembles import read_ensemble
from hpner.store.hub import read_hub_card
from hpner.store.packed import digest
from hpner.store.points import read_point
from hpner.store.predictions import PREDICTIONS_NAME, Predicted, read_predictions
from hpner.workflows.models import hub
from hpner.workflows.models.sources import (
    FromHub,
    Model,
    Pooled,
    Predictions,
    Trained,
    check_thresholds,
    model_of,
)


def models() -> tuple[dict[str, Model], list[InputError]]:
    """The models that open, and why each of the others does not."""
    found, faults = dict[str, Model](), []
    kinds: list[tuple[dict[str, Path], Callable[[str, Path], Model]]] = [
        (catalog.available(), model_of),
        (catalog.ensembles(), lambda name, folder: model_of(name, read_ensemble(folder))),
        (catalog.hub_models(), lambda name, folder: model_of(name, read_hub_card(folder))),
        (catalog.predictions(), _predictions),
    ]
    for folders, opened in kinds:
        for name, folder in folders.items():
            listed = f"{folder.parent.name}/{name}" if name in found else name
            try:
                model = replace(opened(listed, folder), point=read_point(folder))
                _verify(model)
                check_thresholds(model, folder)
                found[listed] = model
            except InputError as fault:
                faults.append(fault)
    return found, faults


def trained() -> dict[str, Trained]:
    return {name: model for name, model in models()[0].items() if isinstance(model, Trained)}


def _verify(model: Model) -> None:
    if isinstance(model, Trained):
        checkpoints.verify(model.folder, model.card)
    elif isinstance(model, FromHub):
        hub.tags_of(model.card)
    elif isinstance(model, Pooled):
        for member in model.members:
            _verify(member)


def _predictions(name: str, folder: Path) -> Model:
    with naming(folder):
        content = digest((folder / PREDICTIONS_NAME).read_bytes())
    return Predictions(name, content, _read_once(folder, content))


@lru_cache(maxsize=64)
def _read_once(folder: Path, _content: str) -> dict[str, Predicted]:
    return read_predictions(folder)
