"""Finding models by the names and paths that users give, and listing those at hand."""

from pathlib import Path
from typing import NamedTuple

from hpner.models import registry, removed_corpora
from hpner.models.model import Model
from hpner.models.point import read_point
from hpner.models.renaming import Renames, renamed
from hpner.models.tagger import Tagger
from hpner.networks.config import SHIPPED_MODELS
from hpner.system import locations
from hpner.system.errors import InputError, check_type
from hpner.system.locations import POINT_NAME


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
    return _models_in(locations.home() / "predictions", "predictions")


def at_hand() -> AtHand:
    """Open every model and file of predictions that is listed."""
    models = _listed_models()
    found = {}
    faults = []
    for name, folder in (models | _named_apart(predictions(), models)).items():
        try:
            tagger = _open_tagger(name, folder, "models" if name in models else "predictions")
            tagger.model.verify()
            found[name] = tagger
        except InputError as fault:
            faults.append(fault)
    return AtHand(found, faults)


def locate(name: str | Path, renames: Renames | None = None) -> Tagger:
    """Find what a user gives as `MODEL`, without loading it. A folder wins over a name."""
    model = None if _is_stored(name) else _found_by_a_kind(name)
    tagger = Tagger(str(name), model) if model else _open_tagger(str(name), folder_of(name))
    if not renames:
        return tagger
    if tagger.point:
        advice = "map the types of the model that it was made from, and tune that"
        raise InputError.at(name, None, f"an export's promise is for its own types; {advice}")
    return Tagger(tagger.name, renamed(tagger.model, renames))


def locate_unexported(name: str | Path) -> Model:
    """Find a model for a use that would not keep an export's thresholds."""
    tagger = locate(name)
    if tagger.point:
        cause = "an export's thresholds would be lost; give the model that it was made from"
        raise InputError.at(name, None, cause)
    return tagger.model


def without_path(name: str) -> str:
    """Shorten a `MODEL` that is a path, even after a prefix such as spacy:, to its last part."""
    if locations.user_path(name).exists():
        return Path(name).name
    prefix, colon, path = name.partition(":")
    return f"{prefix}:{Path(path).name}" if colon else name


def folder_of(name: str | Path) -> Path:
    """Find a stored model's folder, by its path or its listed name."""
    path = locations.user_path(name)
    listed = _listed_models()
    if str(name) in listed and not registry.kind_in(path):
        return listed[str(name)]
    if path.is_dir():
        return path
    cause = "a checkpoint is a folder, not a file" if path.exists() else "no such checkpoint"
    advice = f"give a folder, OWNER/NAME on Hugging Face, spacy:NAME, or one of {', '.join(listed)}"
    raise InputError.at(name, None, f"{cause}; {advice}")


def _listed_models() -> dict[str, Path]:
    return shipped() | users_models()


def _is_stored(name: str | Path) -> bool:
    """Say whether a name surely means one of hpner's own folders."""
    path = locations.user_path(name)
    listed = _listed_models().get(str(name))
    kind = listed and registry.kind_in(listed)
    return bool(registry.kind_in(path) or (kind and (kind.outranks_a_folder or not path.is_dir())))


def _found_by_a_kind(name: str | Path) -> Model | None:
    return next(filter(None, (kind.find(name) for kind in registry.all_kinds())), None)


def _open_tagger(name: str, folder: Path, place: str = "models") -> Tagger:
    point = read_point(folder)
    if point and not registry.kind_in(folder):
        cause = "it holds thresholds for a system's predictions, and no model"
        raise InputError.at(folder, None, cause)
    model = removed_corpora.detached(registry.open_model(folder, place), folder)
    tagger = Tagger(name, model, point)
    try:
        for type_ in tagger.settings.cutoffs:  # a misspelt type would leave the real one uncut
            check_type(type_, tagger.types, "this model's")
    except InputError as error:
        raise InputError.at(folder / POINT_NAME, None, str(error)) from None
    return tagger


def _models_in(top: Path, place: str = "models") -> dict[str, Path]:
    """List a folder's models, and a sweep's as `SWEEP/RUN`. Hidden ones are work in progress."""
    found = {}
    for manifest in registry.KINDS:
        paths = [*top.glob(f"[!.]*/{manifest}"), *top.glob(f"[!.]*/[!.]*/{manifest}")]
        for folder in sorted(path.parent for path in paths):
            if registry.kind_in(folder, place) and not _is_part_of_another(folder):
                found[folder.relative_to(top).as_posix()] = folder
    return found


def _is_part_of_another(folder: Path) -> bool:
    outer = registry.kind_in(folder.parent)
    return bool(outer and folder.name in outer.files_in(folder.parent))


def _named_apart(folders: dict[str, Path], taken: dict[str, Path]) -> dict[str, Path]:
    return {
        f"{folder.parent.name}/{name}" if name in taken else name: folder
        for name, folder in folders.items()
    }
