"""Making an ensemble: of any models, by hpner's best recipe, or by bootstrap."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from hpner.corpus.splits import Corpus
from hpner.evaluation.splits import Split
from hpner.models import folders
from hpner.models.kinds.checkpoint import Checkpoint
from hpner.models.kinds.ensemble import RECIPE_FOLDER, Ensemble
from hpner.models.model import Loading, Model
from hpner.models.tagger import Tagger
from hpner.networks.devices import choose_device
from hpner.system.errors import InputError
from hpner.system.files import claimed
from hpner.system.workers import open_workers
from hpner.text.mention_table import MentionTable
from hpner.text.tokens import token_counts
from hpner.training import duration, sweep
from hpner.training.one_model import train_into
from hpner.training.options import BEST_MEMBERS, MOST_TOKENS_TUNED_ON_A_CPU
from hpner.training.request import Request, Watcher, unheard
from hpner.training.runs import Run
from hpner.training.scoring import fit_pooling


def combine(
    models: Sequence[Model], out: Path, corpus: Corpus | None, *, overwrite: bool = False
) -> Ensemble:
    """Save the mean of some models. Another such mean among them brings in each of its members."""
    folders.check_destination(out, Ensemble, overwrite=overwrite)
    members = [member for model in models for member in model.averaged_members]
    if not members:
        raise InputError("an ensemble needs one model or more")
    if not all(member.abilities.can_tag for member in members):
        raise InputError("predictions can join only a vote; add --vote")
    ensemble = _fitted(members, corpus) if corpus else Ensemble(members)
    with folders.saving(out, Ensemble, overwrite=overwrite) as staged:
        ensemble.save(staged)
    return ensemble


def train_best(request: Request, base: Run, out: Path, watcher: Watcher) -> Ensemble:
    """Train the members, which go on from where they stopped, and save them as one model."""
    overwrite = request.overwrite
    runs, weights = _best_members(base)
    plan = {out / RECIPE_FOLDER / run.key[:12]: run for run in runs}
    with folders.reserved(out, Ensemble, overwrite=overwrite, beside=[RECIPE_FOLDER]):
        left = {folder: run for folder, run in plan.items() if not sweep.is_finished(folder, run)}
        seconds = _seconds_of(list(left.values()))
        if len(runs) > BEST_MEMBERS:
            watcher.noted("A fine-tuned member joins the frozen ones")
        watcher.noted(duration.worded(sum(seconds)))
        shares = pairwise(accumulate((each / sum(seconds) for each in seconds), initial=0.0))
        for (folder, run), (start, stop) in zip(left.items(), shares, strict=True):
            train_into(folder, run, watcher.within(start, stop), share_vectors=True)
            watcher = replace(watcher, noted=unheard)  # the others' notes are the first's again
        members = [Checkpoint.open(folder) for folder in plan]
        ensemble = _fitted(members, request.corpus, base.options.device, weights)
        with folders.saving(out, Ensemble, overwrite=overwrite, beside=[RECIPE_FOLDER]) as staged:
            ensemble.save(staged)
        shutil.rmtree(out / RECIPE_FOLDER, ignore_errors=True)
    return Ensemble.open(out)


def _best_members(base: Run) -> tuple[list[Run], tuple[float, ...]]:
    """Plan several seeds and, where it is wanted, a fine-tuned member that counts as them all."""
    first = base.options.seed
    is_wanted = base.options.fine_tune
    seeds = [base.with_options(seed=first + n, fine_tune=None) for n in range(BEST_MEMBERS)]
    if is_wanted is False and seeds[0].fine_tunes:  # by default, a fine-tuned start goes on tuning
        seeds = [seed.with_options(fine_tune=False) for seed in seeds]
    if is_wanted is None:
        is_small = token_counts(base.data.train).sum() <= MOST_TOKENS_TUNED_ON_A_CPU
        is_wanted = is_small or choose_device(base.options.device).type == "cuda"
    if not (is_wanted and base.has_backbone) or seeds[0].fine_tunes:
        return seeds, ()
    return [*seeds, base.with_options(fine_tune=True)], (*[1.0] * BEST_MEMBERS, float(BEST_MEMBERS))


def _seconds_of(runs: Sequence[Run]) -> list[float]:
    """Estimate each run's time. One trial serves all seeds, and the first does their reading."""
    trials: dict[bool, duration.Duration] = {}
    seconds = []
    for run in runs:
        if run.fine_tunes in trials:
            seconds.append(trials[run.fine_tunes].training)
        else:
            trials[run.fine_tunes] = duration.estimate(run)
            seconds.append(sum(trials[run.fine_tunes]))
    return seconds


def train_bootstrap(request: Request, base: Run, out: Path, watcher: Watcher) -> Checkpoint:
    """Train members on resampled sentences, and save them as one checkpoint in which they vote."""
    with open_workers(request.workers, request.scheduler, base.options.training_device) as workers:
        sweep.check_bootstrap_folder(out)
        plan = sweep.bootstrap(base, out, request.members)
        with claimed(out):
            sweep.carry_out(plan, workers, watcher.counted)
            sweep.assemble(list(plan), out)
            return Checkpoint.open(out)


def _fitted(
    members: Sequence[Model], corpus: Corpus, device: str = "auto", weights: tuple[float, ...] = ()
) -> Ensemble:
    """Make an ensemble, with the pooling that does best on a corpus's dev split."""
    dev = Split(corpus, "dev").as_read_by(Tagger("", Ensemble(members)))
    loading = Loading(device, may_cache=True)
    loaded = [member.load(loading) for member in members]  # together, they share a backbone
    decoders = [member.read(dev.text.sentences) for member in loaded]
    gold = MentionTable.of(dev.resplit.with_gold())
    pooling = fit_pooling(decoders, dev.text.sentences, gold, weights)
    return Ensemble(members, pooling, corpus.name, np.unique(dev.text.hashes).tolist())
