"""Making an ensemble: of any models, or by hpner's best recipe."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from hpner.corpus.folders import Corpus
from hpner.corpus.table import MentionTable
from hpner.errors import InputError
from hpner.models.pooling import Pool
from hpner.store.ensembles import RECIPE_FOLDER
from hpner.store.files import claimed
from hpner.training.scoring import fit_echo
from hpner.workflows.evaluation import running
from hpner.workflows.evaluation.splits import splits_of
from hpner.workflows.learning import sweep
from hpner.workflows.learning.options import BEST_MEMBERS
from hpner.workflows.learning.runs import Run
from hpner.workflows.learning.train import Watcher, train_into
from hpner.workflows.models.copying import check_ensemble_folder, save_ensemble
from hpner.workflows.models.locating import locate_unexported
from hpner.workflows.models.sources import Pooled, Runnable, model_of

_FIRST_MEMBERS_SHARE = 0.7  # it waits for the backbone to read the corpus


def combine(
    models: Sequence[str | Path], out: Path, corpus: Corpus | None, *, overwrite: bool = False
) -> Pooled:
    """An ensemble among `models` brings in each of its members."""
    check_ensemble_folder(out, overwrite=overwrite)
    members: list[Runnable] = []
    for model in map(locate_unexported, models):
        members += model.members if isinstance(model, Pooled) else [model]
    if not members:
        raise InputError("an ensemble needs one model or more")
    ensemble = _fitted(members, corpus)
    save_ensemble(ensemble, out, overwrite=overwrite)
    return ensemble


def train_best(
    corpus: Corpus, base: Run, out: Path, watcher: Watcher, *, overwrite: bool = False
) -> Pooled:
    """Several seeds, which go on from where they stopped."""
    check_ensemble_folder(out, overwrite=overwrite, resuming=True)
    with claimed(out):
        folders = _trained_members(base, out / RECIPE_FOLDER, watcher)
        members = [model_of(out.name, folder) for folder in folders]
        ensemble = _fitted(members, corpus, base.options.device)
        save_ensemble(ensemble, out, overwrite=overwrite, resuming=True)
    return ensemble


def _trained_members(base: Run, place: Path, watcher: Watcher) -> list[Path]:
    folders, shares = [], [0.0, *np.linspace(_FIRST_MEMBERS_SHARE, 1, BEST_MEMBERS).tolist()]
    for index, share in enumerate(pairwise(shares)):
        run = replace(base, options=replace(base.options, seed=base.options.seed + index))
        folders.append(place / run.key[:12])
        if not sweep.is_finished(folders[-1], run):
            own = replace(watcher, noted=Watcher().noted) if index else watcher
            train_into(folders[-1], run, own.within(*share), share_vectors=True)
    return folders


def _fitted(members: Sequence[Runnable], corpus: Corpus | None, device: str = "auto") -> Pooled:
    if not corpus:
        return Pooled("", tuple(members))
    dev = Pooled("", tuple(members)).view_of(splits_of(corpus, ["dev"])["dev"])
    decoders = [running.decoder(model, dev.text, device) for model in members]
    gold = MentionTable.of(dev.resplit.with_gold())
    echo = fit_echo(Pool(decoders, dev.text.sentences, 0.0), gold)
    return Pooled("", tuple(members), echo, corpus.name, tuple(np.unique(dev.text.hashes).tolist()))
