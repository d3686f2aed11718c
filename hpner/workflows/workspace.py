"""The corpora and models at hand."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from hpner import locations
from hpner.errors import InputError
from hpner.store import catalog, checkpoints
from hpner.store.card import read_card
from hpner.store.ensembles import Ensemble, read_ensemble
from hpner.store.hub import HubCard, read_hub_card
from hpner.store.packed import digest
from hpner.store.points import read_point
from hpner.store.predictions import PREDICTIONS_NAME, Predicted, read_predictions
from hpner.workflows import hub
from hpner.workflows.sources import FromHub, Model, Pooled, Predictions, Trained

SAMPLE = "sample"
_NOT_CORPORA = (".", "readme", "license", "licence", "reading.json")


def corpora() -> dict[str, Path]:
    """The sample, then what `HPNER_CORPORA` and the workspace hold."""
    found = {SAMPLE: locations.SAMPLE_CORPUS}
    for folder in (locations.corpora_folder(), locations.home() / "corpora"):
        for path in sorted(folder.glob("*")) if folder else []:
            name = path.name
            while name in found:
                name = f"{path.resolve().parent.name}/{name}"
            if not path.name.startswith(".") and (
                path.is_dir() or not path.name.lower().startswith(_NOT_CORPORA)
            ):
                found[name] = path
    return found


def models() -> tuple[dict[str, Model], list[InputError]]:
    """The models that open, and why each of the others does not."""
    found, faults = dict[str, Model](), []
    kinds: list[tuple[dict[str, Path], Callable[[str, Path], Model]]] = [
        (catalog.available(), _trained),
        (catalog.ensembles(), lambda name, folder: pooled(name, folder, read_ensemble(folder))),
        (catalog.hub_models(), lambda name, folder: _from_hub(name, folder, read_hub_card(folder))),
        (catalog.predictions(), _predictions),
    ]
    for folders, opened in kinds:
        for name, folder in folders.items():
            listed = f"{folder.parent.name}/{name}" if name in found else name
            try:
                point = read_point(folder)
                found[listed] = replace(
                    opened(listed, folder), exported=point.settings if point else None
                )
            except InputError as fault:
                faults.append(fault)
    return found, faults


def trained() -> dict[str, Trained]:
    return {name: model for name, model in models()[0].items() if isinstance(model, Trained)}


def pooled(name: str, folder: Path, ensemble: Ensemble) -> Pooled:
    members = tuple(
        _trained(name, member) if isinstance(member, Path) else _from_hub(name, folder, member)
        for member in ensemble.members
    )
    return Pooled(name, folder, members, ensemble.echo, ensemble)


def _trained(name: str, folder: Path) -> Model:
    card = read_card(folder)
    checkpoints.verify(folder, card)
    return Trained(name, folder, card)


def _from_hub(name: str, folder: Path, card: HubCard) -> Model:
    hub.tags_of(card)
    return FromHub(name, folder, card, hub.content_digest(card))


def _predictions(name: str, folder: Path) -> Model:
    try:
        content = digest((folder / PREDICTIONS_NAME).read_bytes())
    except OSError as error:
        raise InputError.from_os(error, folder) from None
    return Predictions(name, folder, content, _read_once(folder, content))


@lru_cache(maxsize=64)
def _read_once(folder: Path, _content: str) -> dict[str, Predicted]:
    return read_predictions(folder)
