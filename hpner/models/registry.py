"""Which kinds of model there are. Each is imported only when it is needed."""

import pkgutil
from pathlib import Path

from hpner.models.model import Model
from hpner.system.errors import InputError

# Each kind's class, under the name of its manifest. Lists of models follow this order.
KINDS = {
    "model.json": "hpner.models.kinds.checkpoint:Checkpoint",
    "ensemble.json": "hpner.models.kinds.ensemble:Ensemble",
    "hub.json": "hpner.models.kinds.hugging_face:HuggingFaceModel",
    "spacy.json": "hpner.models.kinds.spacy_pipeline:SpacyPipeline",
    "dictionary.json": "hpner.models.kinds.dictionary:Dictionary",
    "renamed.json": "hpner.models.renaming:Renamed",
    "portable.json": "hpner.models.kinds.portable:Portable",
    "predictions.json": "hpner.models.kinds.predictions:Predictions",
}


def all_kinds() -> list[type[Model]]:
    return [pkgutil.resolve_name(name) for name in KINDS.values()]


def kind_in(folder: Path, place: str = "models") -> type[Model] | None:
    """Find the kind whose manifest a folder holds, among those that are kept in this place."""
    for manifest, name in KINDS.items():
        if (folder / manifest).is_file():
            kind: type[Model] = pkgutil.resolve_name(name)
            if kind.place == place:
                return kind
    return None


def open_model(folder: Path, place: str = "models") -> Model:
    kind = kind_in(folder, place)
    if kind is None:
        raise InputError.at(folder, None, "not a checkpoint: there is no model.json in it")
    return kind.open(folder)


def open_part(folder: Path) -> Model:
    """Open what another model holds in a folder of its own, which may be predictions."""
    return open_model(folder, "predictions" if kind_in(folder, "predictions") else "models")
