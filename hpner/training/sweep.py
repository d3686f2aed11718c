"""Many runs through one executor: grids, seeds and bootstrap ensembles."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from hpner.decoding.costs import Costs
from hpner.models.folders import check_destination
from hpner.models.kinds.checkpoint import Checkpoint, save_packed
from hpner.networks.config import preset
from hpner.networks.storage import checkpoints
from hpner.networks.storage.card import CARD_NAME, MEMBERS_FOLDER, Card, read_card
from hpner.networks.storage.packed import Packed
from hpner.system.errors import InputError
from hpner.system.files import claimed
from hpner.system.workers import Workers
from hpner.training import feature_runs
from hpner.training.runs import Run
from hpner.training.train import train

MOST_RUNS = 10_000

Plan = dict[Path, Run]
# Hears how many runs are finished, of how many, about once a second. It may raise to stop them.
Listener = Callable[[int, int], None]


def grid(base: Run, folder: Path, seeds: int, costs: Sequence[Costs] = ()) -> Plan:
    """Every seed from the base's on, at each of `costs`."""
    _check_count("runs", seeds * max(1, len(costs)), least=1)
    plan = {}
    for cost in costs or (base.options.costs,):
        if cost and cost.are_neutral:  # one run, whichever type was named
            cost = Costs(base.data.types[0])
        for seed in range(base.options.seed, base.options.seed + seeds):
            name = "-".join([base.options.model, *([cost.slug] if cost else []), f"seed{seed}"])
            plan[folder / name] = replace(
                base, options=replace(base.options, seed=seed, costs=cost)
            )
    return plan


def bootstrap(base: Run, folder: Path, members: int) -> Plan:
    """The members of an ensemble that `assemble` will put in `folder`."""
    _check_count("members", members, least=2)
    if base.options.fine_tune:
        raise InputError("a bootstrap's members share one backbone, so it cannot be fine-tuned")
    if base.options.has_features:
        feature_runs.set_up(base, base.data.train, torch.device("cpu"), members)
    options = replace(base.options, resample=True)
    if preset(options.model).has_costs and not options.costs:
        # For live costs, every member would keep its encoder's whole output in memory.
        options = replace(options, costs=Costs(base.data.types[0]))
    seeds = range(options.seed, options.seed + members)
    return {
        folder / MEMBERS_FOLDER / f"seed{seed}": replace(base, options=replace(options, seed=seed))
        for seed in seeds
    }


def check_bootstrap_folder(folder: Path) -> None:
    """It may hold an ensemble of members that are still there, since that can be made again."""
    check_destination(folder, Checkpoint, overwrite=True)
    if (folder / CARD_NAME).exists():
        members = {
            read_card(p.parent).weights[0] for p in folder.glob(f"{MEMBERS_FOLDER}/*/{CARD_NAME}")
        }
        if not members.issuperset(read_card(folder).weights):
            raise InputError.at(folder, None, "another checkpoint is here; choose a new folder")


def assemble(members: Sequence[Path], folder: Path) -> None:
    check_bootstrap_folder(folder)
    first = checkpoints.read(members[0])
    cards = {member: read_card(member) for member in members}
    weights = tuple(checkpoints.read_weights(member, card)[0] for member, card in cards.items())
    card = replace(first.card, weights=tuple(card.weights[0] for card in cards.values()))
    save_packed(replace(first, card=card, weights=weights), folder, overwrite=True)


def train_ensemble(
    base: Run, folder: Path, size: int, workers: Workers, listener: Listener
) -> None:
    check_bootstrap_folder(folder)
    plan = bootstrap(base, folder, size)
    with claimed(folder):
        assemble(list(carry_out(plan, workers, listener)), folder)


def carry_out(plan: Mapping[Path, Run], workers: Workers, listener: Listener) -> dict[Path, Card]:
    """Saves each run as it ends, and repeats none that its folder already holds."""

    def save(folder: Path, packed: Packed) -> None:
        save_packed(packed, folder, share_vectors=folder.parent.name == MEMBERS_FOLDER)

    tasks = {f: partial(work, run) for f, run in plan.items() if not is_finished(f, run)}
    workers.complete(tasks, save, lambda left: listener(len(plan) - left, len(plan)))
    return {folder: read_card(folder) for folder in plan}


def work(run: Run) -> Packed:
    """On one thread, so that a model does not depend on the worker's number of cores."""
    torch.set_num_threads(1)
    return train(run).pack()


def is_finished(folder: Path, run: Run) -> bool:
    if not (folder / CARD_NAME).exists():
        check_destination(folder, Checkpoint, overwrite=False)
        return False
    card = read_card(folder)
    # Its key may match, but its features do not, and an ensemble's members must share theirs.
    if card.network.templates and feature_runs.may_hold_rare_words(checkpoints.read(folder, card)):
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
