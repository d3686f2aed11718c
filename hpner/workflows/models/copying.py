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
    member_folder,
    write_ensemble,
)
from hpner.store.files import check_writable, contents, new_folder
from hpner.store.hub import HubCard, write_hub_card
from hpner.workflows.models import hub
from hpner.workflows.models.sources import FromHub, Pooled, Runnable, Trained

HUB_FILES = "model"


def copy_model(model: Runnable, folder: Path, *, share_vectors: bool = False) -> None:
    """That very model, or none if its files have been replaced since."""
    if isinstance(model, Pooled):
        for index, member in enumerate(model.members):
            copy_model(member, member_folder(folder, index), share_vectors=True)
        write_ensemble(folder, len(model.members), model.echo, model.fitted_on, model.dev)
    elif isinstance(model, FromHub):
        write_hub_card(folder, model.card if model.card.revision else _with_files(model, folder))
    else:
        assert isinstance(model, Trained)
        packed = checkpoints.read(model.folder, model.card)
        card = replace(packed.card, splitter=model.training_splitter)
        checkpoints.write(replace(packed, card=card), folder, share_vectors=share_vectors)


def check_ensemble_folder(folder: Path, *, overwrite: bool, resuming: bool = False) -> None:
    check_writable(folder)
    names = contents(folder)
    if resuming and RECIPE_FOLDER in names:
        names.remove(RECIPE_FOLDER)
        if names == {MEMBERS}:  # a kill came in the last step
            return
    if others := names - _a_models(names):
        cause = f"it holds {min(others)}, which is no model's; choose a new folder"
        raise InputError.at(folder, None, cause)
    if names and not overwrite:
        cause = "a model is already here; choose another folder, or use --overwrite"
        raise InputError.at(folder, None, cause)


def save_ensemble(model: Pooled, folder: Path, *, overwrite: bool, resuming: bool = False) -> None:
    check_ensemble_folder(folder, overwrite=overwrite, resuming=resuming)
    with new_folder(
        folder, replacing=overwrite or resuming, last=[ENSEMBLE_NAME], beside=[RECIPE_FOLDER]
    ) as partial:
        copy_model(model, partial)
    shutil.rmtree(folder / RECIPE_FOLDER, ignore_errors=True)


def _a_models(names: set[str]) -> set[str]:
    if ENSEMBLE_NAME in names:
        return {ENSEMBLE_NAME, MEMBERS}
    tensors = set(filter(TENSOR_FILE.fullmatch, names))
    return {CARD_NAME, *tensors} if CARD_NAME in names and tensors else set()


def _with_files(model: FromHub, folder: Path) -> HubCard:
    """A commit on the hub never changes. A folder may, so it is copied."""
    (folder / HUB_FILES).mkdir(parents=True)
    for path in hub.files_of(model.card):
        shutil.copyfile(path, folder / HUB_FILES / path.name)
    if hub.content_digest(model.card) != model.content:
        raise InputError.at(model.card.source, None, "its files have changed; try again")
    return replace(model.card, source=HUB_FILES)
