"""From what a user calls a `MODEL` to what it is and what it takes, without loading it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from hpner.errors import InputError
from hpner.store import catalog
from hpner.store.card import CARD_NAME
from hpner.store.ensembles import ENSEMBLE_NAME, Ensemble, read_ensemble
from hpner.store.hub import HUB_CARD_NAME, HubCard
from hpner.store.points import read_point
from hpner.workflows.models import hub
from hpner.workflows.models.sources import Runnable, check_thresholds, model_of


def locate(model: str | Path, renames: Mapping[str, str | None] | None = None) -> Runnable:
    source: Path | HubCard | Ensemble
    if folder := catalog.folder_with(ENSEMBLE_NAME, model):
        source = read_ensemble(folder)
    elif card := hub.find(model):
        source, folder = card, catalog.folder_with(HUB_CARD_NAME, model)
    else:
        source = folder = catalog.locate(model)
    point = read_point(folder) if folder else None
    if point and isinstance(source, Path) and not (source / CARD_NAME).exists():
        cause = "it holds thresholds for a system's predictions, and no model"
        raise InputError.at(source, None, cause)
    if renames:
        if point or not isinstance(source, HubCard):
            cause = "only a Hugging Face model's types can be mapped, before it is exported"
            raise InputError(cause)
        source = hub.renamed(source, renames)
    located = replace(model_of(str(model), source), point=point)
    if folder:
        check_thresholds(located, folder)
    return located


def locate_unexported(model: str | Path) -> Runnable:
    """For a use that keeps only the model itself."""
    located = locate(model)
    if located.point:
        cause = "an export's thresholds would be lost; give the model that it was made from"
        raise InputError.at(model, None, cause)
    return located
