"""Copying a model of any kind into a folder that then stands alone."""

import shutil
from dataclasses import replace
from pathlib import Path

from hpner.errors import InputError
from hpner.store import checkpoints
from hpner.store.card import CARD_NAME, TENSOR_FILE
from hpner.store.ensembles import (
    ENSEMBLE_NAME,
    MEMBERS,
    RECIPE_FOLDER,
    Ensemble,
    member_folder,
    write_ensemble,
)
from hpner.store.files import check_writable, contents, new_folder
from hpner.store.hub import HubCard, write_hub_card
from hpner.workflows import hub

HUB_FILES = "model"

Source = Path | HubCard | Ensemble


def copy_model(source: Source, folder: Path, *, share_vectors: bool = False) -> None:
    if isinstance(source, Ensemble):
        for index, member in enumerate(source.members):
            copy_model(member, member_folder(folder, index), share_vectors=True)
        write_ensemble(folder, source)
    elif isinstance(source, HubCard):
        write_hub_card(folder, source if source.revision else _with_files(source, folder))
    else:
        checkpoints.write(checkpoints.read(source), folder, share_vectors=share_vectors)


def check_ensemble_folder(folder: Path, *, overwrite: bool, resuming: bool = False) -> None:
    names = contents(folder)
    check_writable(folder)
    own = set[str]()
    if resuming and RECIPE_FOLDER in names:  # with the members, if a kill came in the last step
        own = {RECIPE_FOLDER} if ENSEMBLE_NAME in names else {RECIPE_FOLDER, MEMBERS}
    unfinished = set(own)
    if ENSEMBLE_NAME in names:
        own |= {ENSEMBLE_NAME, MEMBERS}
    elif CARD_NAME in names and (tensors := set(filter(TENSOR_FILE.fullmatch, names))):
        own |= {CARD_NAME, *tensors}
    if others := names - own:
        cause = f"it holds {min(others)}, which is no model's; choose a new folder"
        raise InputError.at(folder, None, cause)
    if names - unfinished and not overwrite:
        cause = "a model is already here; choose another folder, or use --overwrite"
        raise InputError.at(folder, None, cause)


def save_ensemble(
    ensemble: Ensemble, folder: Path, *, overwrite: bool, resuming: bool = False
) -> None:
    check_ensemble_folder(folder, overwrite=overwrite, resuming=resuming)
    with new_folder(
        folder, replacing=overwrite or resuming, last=[ENSEMBLE_NAME], beside=[RECIPE_FOLDER]
    ) as partial:
        copy_model(ensemble, partial)
    shutil.rmtree(folder / RECIPE_FOLDER, ignore_errors=True)


def _with_files(card: HubCard, folder: Path) -> HubCard:
    """A commit on the hub never changes. A folder may, so it is copied."""
    (folder / HUB_FILES).mkdir(parents=True)
    for path in hub.files_of(card):
        shutil.copyfile(path, folder / HUB_FILES / path.name)
    return replace(card, source=HUB_FILES)
