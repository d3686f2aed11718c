"""Finding corpora and models by name."""

import os
from pathlib import Path

from hpner import locations
from hpner.corpus.sidecar import SIDECAR_NAME
from hpner.errors import InputError
from hpner.models.config import SHIPPED_MODELS
from hpner.store.card import CARD_NAME
from hpner.store.ensembles import ENSEMBLE_NAME, member_folder
from hpner.store.hub import HUB_CARD_NAME
from hpner.store.predictions import PREDICTIONS_NAME

SAMPLE = "sample"
_NOT_CORPORA = ("readme", "license", "licence", SIDECAR_NAME)


def corpora() -> dict[str, Path]:
    """The sample, then what `HPNER_CORPORA` and the workspace hold."""
    found = {SAMPLE: locations.SAMPLE_CORPUS}
    for folder in filter(None, [locations.corpora_folder(), locations.home() / "corpora"]):
        for path in sorted(folder.glob("[!.]*")):
            name = path.name
            while name in found:
                name = f"{path.resolve().parent.name}/{name}"
            if path.is_dir() or not path.name.lower().startswith(_NOT_CORPORA):
                found[name] = path
    return found


def corpus_path(given: str | Path) -> Path:
    """A path that leads nowhere may begin with a listed corpus's name, as in sample/dev.conll."""
    path = locations.user_path(given)
    if not path.parts or os.path.lexists(path.parts[0]):
        return path
    listed = corpora().get(path.parts[0])
    return listed.joinpath(*path.parts[1:]) if listed else path


def shipped() -> dict[str, Path]:
    found = _checkpoints_in(locations.SHIPPED_CHECKPOINTS)
    return {name: found[name] for name in SHIPPED_MODELS if name in found} | found


def missing_shipped() -> list[str]:
    found = shipped()
    return [name for name in SHIPPED_MODELS if name not in found]


def available() -> dict[str, Path]:
    """The shipped models, then the user's. One of theirs with a shipped name is `models/NAME`."""
    models = shipped()
    own = _checkpoints_in(locations.home() / "models")
    return models | {f"models/{n}" if n in models else n: path for n, path in own.items()}


def hub_models() -> dict[str, Path]:
    return _holding(locations.home() / "models", HUB_CARD_NAME)


def ensembles() -> dict[str, Path]:
    return _holding(locations.home() / "models", ENSEMBLE_NAME)


def folder_with(card_name: str, model: str | Path) -> Path | None:
    """Of a Hugging Face model or an ensemble. A folder wins over a name here too."""
    path = locations.user_path(model)
    if (path / card_name).is_file():
        return path
    own = _holding(locations.home() / "models", card_name)
    return None if (path / CARD_NAME).is_file() else own.get(str(model))


def predictions() -> dict[str, Path]:
    return _holding(locations.home() / "predictions", PREDICTIONS_NAME)


def locate(model: str | Path) -> Path:
    """A checkpoint folder wins over a name."""
    path, known = locations.user_path(model), available()
    if str(model) in known and not (path / CARD_NAME).is_file():
        return known[str(model)]
    if folder := folder_with(ENSEMBLE_NAME, model):
        cause = f"it is an ensemble; give one of its members, such as {member_folder(folder, 0)}"
        raise InputError.at(model, None, cause)
    if path.is_dir():
        return path
    cause = "a checkpoint is a folder, not a file" if path.exists() else "no such checkpoint"
    names = ", ".join([*known, *ensembles(), *hub_models()])
    advice = f"give a folder, OWNER/NAME on Hugging Face, or one of {names}"
    raise InputError.at(model, None, f"{cause}; {advice}")


def _checkpoints_in(folder: Path) -> dict[str, Path]:
    """Those in a sweep's folder too, as `SWEEP/RUN`. Hidden folders hold work in progress."""
    found = sorted(
        {
            card.parent
            for depth in ("[!.]*", "[!.]*/[!.]*")
            for card in folder.glob(f"{depth}/{CARD_NAME}")
        }
    )
    return {path.relative_to(folder).as_posix(): path for path in found}


def _holding(folder: Path, name: str) -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(folder.glob(f"[!.]*/{name}"))}
