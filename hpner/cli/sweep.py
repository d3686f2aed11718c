"""`hpner sweep`."""

from itertools import product
from pathlib import Path
from typing import Annotated, Any

import typer

from hpner.cli import common, option_groups
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.splits import Corpus
from hpner.decoding.costs import Costs
from hpner.networks.config import DEFAULT_MEMBERS
from hpner.system.errors import InputError, shorten
from hpner.training.options import Options


@option_groups.taking(option_groups.reading)
@option_groups.taking(option_groups.features)
@option_groups.taking(option_groups.method)
@option_groups.taking(option_groups.start)
def sweep(
    corpus: common.CorpusPath,
    model: common.Kind,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets a folder for each run.")],
    seeds: Annotated[int, typer.Option(help="How many seeds, counting from --seed.")] = 1,
    seed: Annotated[int, typer.Option(help="The first seed.")] = 0,
    cost: Annotated[
        list[str] | None, typer.Option(metavar="TYPE=A,B,…", help="Target costs. Repeatable.")
    ] = None,
    other_cost: Annotated[str, typer.Option(metavar="A,B,…", help="Costs of other errors.")] = "1",
    missed_cost: Annotated[str, typer.Option(metavar="A,B,…", help="Costs of a miss.")] = "0",
    bootstrap: Annotated[
        bool, typer.Option("--bootstrap", help="Make DIR one ensemble, from resampled corpora.")
    ] = False,
    members: Annotated[
        int | None, typer.Option(help=f"The ensemble's size. By default, {DEFAULT_MEMBERS}.")
    ] = None,
    epochs: common.Epochs = None,
    device: common.Device = "auto",
    max_width: common.MaxWidth = None,
    workers: common.WorkerCount = None,
    scheduler: common.Scheduler = None,
    *,
    reading: ReadOptions,
    features: dict[str, Any],
    method: dict[str, Any],
    start: dict[str, Any],
) -> None:
    """Train a grid of costs and seeds, or an ensemble. Finished runs are never repeated."""
    grid = _cost_grid(cost, other_cost, missed_cost)
    is_ensemble = bootstrap or members is not None
    if is_ensemble and (len(grid) > 1 or seeds != 1):
        raise InputError("an ensemble takes one setting of the costs, and no --seeds")
    given: dict[str, Any] = start | features | method
    given |= {"max_width": max_width, "costs": next(iter(grid), None)}
    options = Options(model, epochs, seed, device, **given)
    opened = Corpus.open(corpus, reading)

    from hpner.system.workers import open_workers
    from hpner.training import sweep as workflow
    from hpner.training.runs import Run

    base = Run.prepare(opened, options)
    with (
        open_workers(workers, scheduler, options.training_device) as pool,
        common.counting_runs() as listener,
    ):
        if is_ensemble:
            size = DEFAULT_MEMBERS if members is None else members
            workflow.train_ensemble(base, out, size, pool, listener)
            common.print_json({"checkpoint": str(out), "members": size})
            return
        cards = workflow.carry_out(workflow.grid(base, out, seeds, grid), pool, listener)
    for folder, card in cards.items():
        fixed, training = card.network.fixed_costs, card.training
        facts = {"seed": training.seed, "costs": fixed and vars(fixed)}
        dev_f1 = training.history[-1].dev_f1
        common.print_json({"checkpoint": str(folder), **facts, "dev_f1": dev_f1})


def _cost_grid(cost: list[str] | None, other: str, missed: str) -> list[Costs]:
    others, misses = _numbers("--other-cost", other), _numbers("--missed-cost", missed)
    targets = []
    for value in cost or []:
        type_, equals, numbers = value.rpartition("=")
        targets += [[f"{type_}{equals}{number}"] for number in _numbers("--cost", numbers)]
    grid = (common.parsed_costs(*point) for point in product(targets or [[]], others, misses))
    return [costs for costs in dict.fromkeys(grid) if costs]


def _numbers(option: str, text: str) -> list[float]:
    try:
        return [float(number) for number in text.split(",")]
    except ValueError:
        raise InputError(f"{option} takes numbers parted by commas, not {shorten(text)}") from None
