"""Finding models by the names and paths that users give, and listing those at hand."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from hpner.models import registry
from hpner.models.model import CANNOT_RENAME, Model
from hpner.models.point import POINT_NAME, read_point
from hpner.models.tagger import Tagger
from hpner.networks.config import SHIPPED_MODELS
from hpner.system import locations
from hpner.system.errors import InputError, check_type


class AtHand(NamedTuple):
    taggers: dict[str, Tagger]
    faults: list[InputError]  # why the others do not open


def shipped() -> dict[str, Path]:
    found = _models_in(locations.SHIPPED_CHECKPOINTS)
    in_order = {name: found[name] for name in SHIPPED_MODELS if name in found}
    return in_order | found


def users_models() -> dict[str, Path]:
    """List the workspace's models. One with a shipped model's name is `models/NAME`."""
    return _named_apart(_models_in(locations.home() / "models"), shipped())


def predictions() -> dict[str, Path]:
    return _models_in(locations.home() / "predictions")


def at_hand() -> AtHand:
    """Open every model and file of predictions that is listed."""
    folders = shipped() | users_models()
    folders |= _named_apart(predictions(), folders)
    found = {}
    faults = []
    for name, folder in folders.items():
        try:
            tagger = _open_tagger(name, folder)
            tagger.model.verify()
            found[name] = tagger
        except InputError as fault:
            faults.append(fault)
    return AtHand(found, faults)


def locate(name: str | Path, renames: Mapping[str, str | None] | None = None) -> Tagger:
    """Find what a user gives as `MODEL`, without loading it. A folder wins over a name."""
    path = locations.user_path(name)
    is_listed = str(name) in shipped() | users_models() and not path.is_dir()
    model = None if is_listed or registry.kind_in(path) else _found_by_a_kind(name)
    tagger = Tagger(str(name), model) if model else _open_tagger(str(name), folder_of(name))
    if not tagger.abilities.can_tag:
        raise InputError.at(name, None, f"it holds {tagger.model.called}, and no model")
    if not renames:
        return tagger
    if tagger.point:
        raise InputError(CANNOT_RENAME)
    return Tagger(tagger.name, tagger.model.renamed(renames))


def locate_unexported(name: str | Path) -> Model:
    """Find a model for a use that would not keep an export's thresholds."""
    tagger = locate(name)
    if tagger.point:
        cause = "an export's thresholds would be lost; give the model that it was made from"
        raise InputError.at(name, None, cause)
    return tagger.model


def folder_of(name: str | Path) -> Path:
    """Find a stored model's folder, by its path or its listed name."""
    path = locations.user_path(name)
    listed = shipped() | users_models()
    if str(name) in listed and not registry.kind_in(path):
        return listed[str(name)]
    if path.is_dir():
        return path
    cause = "a checkpoint is a folder, not a file" if path.exists() else "no such checkpoint"
    advice = f"give a folder, OWNER/NAME on Hugging Face, or one of {', '.join(listed)}"
    raise InputError.at(name, None, f"{cause}; {advice}")


def _found_by_a_kind(name: str | Path) -> Model | None:
    return next(filter(None, (kind.find(name) for kind in registry.all_kinds())), None)


def _open_tagger(name: str, folder: Path) -> Tagger:
    point = read_point(folder)
    if point and not registry.kind_in(folder):
        cause = "it holds thresholds for a system's predictions, and no model"
        raise InputError.at(folder, None, cause)
    tagger = Tagger(name, registry.open_model(folder), point)
    try:
        for type_ in tagger.settings.cutoffs:  # a misspelt type would leave the real one uncut
            check_type(type_, tagger.types, "this model's")
    except InputError as error:
        raise InputError.at(folder / POINT_NAME, None, str(error)) from None
    return tagger


def _models_in(place: Path) -> dict[str, Path]:
    """List a folder's models, and a sweep's as `SWEEP/RUN`. Hidden ones are work in progress."""
    folders = sorted([*place.glob("[!.]*/"), *place.glob("[!.]*/[!.]*/")])
    return {
        folder.relative_to(place).as_posix(): folder
        for manifest in registry.KINDS
        for folder in folders
        if os.path.lexists(folder / manifest)
    }


def _named_apart(folders: dict[str, Path], taken: dict[str, Path]) -> dict[str, Path]:
    return {
        f"{folder.parent.name}/{name}" if name in taken else name: folder
        for name, folder in folders.items()
    }
