"""Making an ensemble: of any models, by hpner's best recipe, or by bootstrap."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from hpner.corpus.splits import Corpus
from hpner.evaluation.splits import Split
from hpner.models import folders
from hpner.models.catalog import locate_unexported
from hpner.models.kinds.checkpoint import Checkpoint
from hpner.models.kinds.ensemble import RECIPE_FOLDER, Ensemble
from hpner.models.model import Loading, Model
from hpner.models.tagger import Tagger
from hpner.system.errors import InputError
from hpner.system.files import claimed
from hpner.system.workers import open_workers
from hpner.text.mention_table import MentionTable
from hpner.training import sweep
from hpner.training.one_model import train_into
from hpner.training.options import BEST_MEMBERS
from hpner.training.request import Request, Watcher, unheard
from hpner.training.runs import Run
from hpner.training.scoring import fit_equal_strings_weight

_FIRST_MEMBERS_SHARE = 0.7  # it waits for the backbone to read the corpus


def combine(
    models: Sequence[str | Path], out: Path, corpus: Corpus | None, *, overwrite: bool = False
) -> Ensemble:
    """Save an ensemble of some models. An ensemble among them brings in each of its members."""
    folders.check_destination(out, Ensemble, overwrite=overwrite)
    members = [member for name in models for member in locate_unexported(name).members]
    if not members:
        raise InputError("an ensemble needs one model or more")
    ensemble = _fitted(members, corpus) if corpus else Ensemble(members)
    with folders.saving(out, Ensemble, overwrite=overwrite) as staged:
        ensemble.save(staged)
    return ensemble


def train_best(request: Request, base: Run, out: Path, watcher: Watcher) -> Ensemble:
    """Train several seeds, which go on from where they stopped, and save them as one model."""
    overwrite = request.overwrite
    with folders.reserved(out, Ensemble, overwrite=overwrite, beside=[RECIPE_FOLDER]):
        members: list[Model] = []
        shares = [0.0, *np.linspace(_FIRST_MEMBERS_SHARE, 1, BEST_MEMBERS).tolist()]
        for seed, (start, stop) in enumerate(pairwise(shares), base.options.seed):
            run = base.with_options(seed=seed)
            folder = out / RECIPE_FOLDER / run.key[:12]
            if not sweep.is_finished(folder, run):
                train_into(folder, run, watcher.within(start, stop), share_vectors=True)
            members.append(Checkpoint.open(folder))
            watcher = replace(watcher, noted=unheard)  # the others' notes are the first's again
        ensemble = _fitted(members, request.corpus, base.options.device)
        with folders.saving(out, Ensemble, overwrite=overwrite, beside=[RECIPE_FOLDER]) as staged:
            ensemble.save(staged)
        shutil.rmtree(out / RECIPE_FOLDER, ignore_errors=True)
    return Ensemble.open(out)


def train_bootstrap(request: Request, base: Run, out: Path, watcher: Watcher) -> Checkpoint:
    """Train members on resampled sentences, and save them as one checkpoint in which they vote."""
    with open_workers(request.workers, request.scheduler, base.options.training_device) as workers:
        sweep.check_bootstrap_folder(out)
        plan = sweep.bootstrap(base, out, request.members)
        with claimed(out):
            sweep.carry_out(plan, workers, watcher.counted)
            sweep.assemble(list(plan), out)
            return Checkpoint.open(out)


def _fitted(members: Sequence[Model], corpus: Corpus, device: str = "auto") -> Ensemble:
    """Make an ensemble, with the weight of equal strings that does best on a corpus's dev split."""
    dev = Split(corpus, "dev").as_read_by(Tagger("", Ensemble(members)))
    loading = Loading(device, may_cache=True)
    loaded = [member.load(loading) for member in members]  # together, they share a backbone
    decoders = [member.read(dev.text.sentences) for member in loaded]
    gold = MentionTable.of(dev.resplit.with_gold())
    weight = fit_equal_strings_weight(decoders, dev.text.sentences, gold)
    return Ensemble(members, weight, corpus.name, np.unique(dev.text.hashes).tolist())
