"""Many runs through one executor: grids, seeds and bootstrap ensembles."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from hpner.decoding.costs import Costs
from hpner.models.folders import check_destination
from hpner.models.kinds.checkpoint import Checkpoint, save_packed
from hpner.networks.config import preset
from hpner.networks.features.table import unpack_features
from hpner.networks.storage import checkpoints
from hpner.networks.storage.card import CARD_NAME, MEMBERS_FOLDER, Card, read_card
from hpner.networks.storage.packed import Packed
from hpner.system.errors import InputError
from hpner.system.workers import Workers
from hpner.training import feature_runs
from hpner.training.one_model import train_networks
from hpner.training.request import Listener, Watcher
from hpner.training.runs import Run

MOST_RUNS = 10_000
Plan = dict[Path, Run]  # each run, under the folder that it is saved in


def grid(base: Run, folder: Path, seeds: int, costs: Sequence[Costs] = ()) -> Plan:
    """Plan a run for every seed from the base's on, at each of `costs`."""
    _check_count("runs", seeds * max(1, len(costs)), least=1)
    plan = {}
    for cost in costs or (base.options.costs,):
        if cost and cost.are_neutral:  # one run, whichever type was named
            cost = Costs(base.data.types[0])
        name = f"{base.options.model}-{cost.slug}" if cost else base.options.model
        for seed in range(base.options.seed, base.options.seed + seeds):
            plan[folder / f"{name}-seed{seed}"] = base.with_options(seed=seed, costs=cost)
    return plan


def bootstrap(base: Run, folder: Path, members: int) -> Plan:
    """Plan the members of an ensemble that `assemble` will put in `folder`."""
    _check_count("members", members, least=2)
    if base.options.fine_tune:
        raise InputError("a bootstrap's members share one backbone, so it cannot be fine-tuned")
    if base.options.has_features:
        feature_runs.set_up(base, base.data.train, torch.device("cpu"), members)
    base = base.with_options(resample=True)
    if preset(base.options.model).has_costs and not base.options.costs:
        # For live costs, every member would keep its encoder's whole output in memory.
        base = base.with_options(costs=Costs(base.data.types[0]))
    seeds = range(base.options.seed, base.options.seed + members)
    return {folder / MEMBERS_FOLDER / f"seed{seed}": base.with_options(seed=seed) for seed in seeds}


def check_bootstrap_folder(folder: Path) -> None:
    """Refuse a folder that holds a checkpoint, unless its members are there to make it again."""
    check_destination(folder, Checkpoint, overwrite=True)
    if (folder / CARD_NAME).exists():
        cards = folder.glob(f"{MEMBERS_FOLDER}/*/{CARD_NAME}")
        members = {read_card(card.parent).weights[0] for card in cards}
        if not members.issuperset(read_card(folder).weights):
            raise InputError.at(folder, None, "another checkpoint is here; choose a new folder")


def assemble(members: Sequence[Path], folder: Path) -> None:
    """Save the members' weights as one checkpoint."""
    check_bootstrap_folder(folder)
    first = checkpoints.read(members[0])
    cards = {member: read_card(member) for member in members}
    weights = tuple(checkpoints.read_weights(member, card)[0] for member, card in cards.items())
    card = replace(first.card, weights=tuple(card.weights[0] for card in cards.values()))
    save_packed(replace(first, card=card, weights=weights), folder, overwrite=True)


def carry_out(plan: Mapping[Path, Run], workers: Workers, listener: Listener) -> dict[Path, Card]:
    """Do the runs that are not finished, and save each as it ends."""

    def save(folder: Path, packed: Packed) -> None:
        save_packed(packed, folder, share_vectors=folder.parent.name == MEMBERS_FOLDER)

    tasks = {out: partial(_work, run) for out, run in plan.items() if not is_finished(out, run)}
    workers.complete(tasks, save, lambda left: listener(len(plan) - left, len(plan)))
    return {folder: read_card(folder) for folder in plan}


def _work(run: Run) -> Packed:
    """Train on one thread, so that a model does not depend on the worker's number of cores."""
    torch.set_num_threads(1)
    return train_networks(run, Watcher()).pack()


def is_finished(folder: Path, run: Run) -> bool:
    """Say whether a folder holds this run's model, and refuse one that holds anything else."""
    if not (folder / CARD_NAME).exists():
        check_destination(folder, Checkpoint, overwrite=False)
        return False
    card = read_card(folder)
    # Its key may match, but its features do not, and an ensemble's members must share theirs.
    table = card.network.templates and unpack_features(checkpoints.read(folder, card).vectors)
    if table and table.may_hold_rare_words:
        cause = "this run is from an earlier release, whose features can give away its training "
        raise InputError.at(folder, None, f"{cause}sentences; choose a new folder for the sweep")
    if card.training.key != run.key:
        cause = "this run was made from other data or options; choose a new folder for the sweep"
        raise InputError.at(folder, None, cause)
    checkpoints.verify(folder, card)
    return True


def _check_count(what: str, number: int, least: int) -> None:
    if not least <= number <= MOST_RUNS:
        raise InputError(f"a sweep takes from {least} to {MOST_RUNS:,} {what}, not {number:,}")
