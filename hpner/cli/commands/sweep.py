"""`hpner sweep`."""

from itertools import product
from pathlib import Path
from typing import Annotated

from hpner.cli.shared import option_groups, options
from hpner.cli.shared.options import named, option
from hpner.cli.shared.output import counting_runs, print_json
from hpner.corpus.splits import Corpus
from hpner.decoding.costs import Costs
from hpner.networks.config import DEFAULT_MEMBERS, PRESETS
from hpner.system.errors import InputError, shorten
from hpner.system.workers import open_workers
from hpner.training.options import Options
from hpner.training.request import Request, Watcher


def sweep(
    corpus: options.CorpusPath,
    *,
    model: Annotated[str, option("What to train.", "|".join(PRESETS))],
    out: Annotated[Path, option("Gets a folder for each run.", "DIR")],
    seeds: Annotated[int, option("How many seeds, counting from --seed.")] = 1,
    seed: Annotated[int, option("The first seed.")] = 0,
    cost: Annotated[list[str] | None, option("Target costs. Repeatable.", "TYPE=A,B,…")] = None,
    other_cost: Annotated[str, option("Costs of other errors.", "A,B,…")] = "1",
    missed_cost: Annotated[str, option("Costs of a miss.", "A,B,…")] = "0",
    bootstrap: Annotated[
        bool, named("--bootstrap", "Make DIR one ensemble, from resampled corpora.")
    ] = False,
    members: Annotated[
        int | None, option(f"The ensemble's size. By default, {DEFAULT_MEMBERS}.")
    ] = None,
    epochs: options.Epochs = None,
    device: options.Device = "auto",
    max_width: options.MaxWidth = None,
    workers: options.WorkerCount = None,
    scheduler: options.Scheduler = None,
    method: option_groups.Method,
    features: option_groups.Features,
    reading: option_groups.Reading,
) -> None:
    """Train a grid of costs and seeds, or an ensemble. Finished runs are never repeated."""
    costs = _cost_grid(cost, other_cost, missed_cost)
    is_ensemble = bootstrap or members is not None
    if is_ensemble and (len(costs) > 1 or seeds != 1):
        raise InputError("an ensemble takes one setting of the costs, and no --seeds")
    given = method | features
    given |= {"max_width": max_width, "costs": costs[0] if costs else None}
    chosen = Options(model, epochs, seed, device, **given)
    opened = Corpus.open(corpus, reading)

    from hpner.training.runs import Run
    from hpner.training.sweep import carry_out, grid
    from hpner.training.train import train

    if is_ensemble:
        size = DEFAULT_MEMBERS if members is None else members
        request = Request(
            "bootstrap", opened, chosen, out, members=size, workers=workers, scheduler=scheduler
        )
        with counting_runs() as listener:
            train(request, Watcher(counted=listener))
        print_json({"checkpoint": str(out), "members": size})
        return
    base = Run.prepare(opened, chosen)
    with open_workers(workers, scheduler, chosen.training_device) as pool, counting_runs() as count:
        cards = carry_out(grid(base, out, seeds, costs), pool, count)
    for folder, card in cards.items():
        fixed = card.network.fixed_costs
        run = {
            "checkpoint": str(folder),
            "seed": card.training.seed,
            "costs": fixed and vars(fixed),
        }
        print_json(run | {"dev_f1": card.training.history[-1].dev_f1})


def _cost_grid(cost: list[str] | None, other: str, missed: str) -> list[Costs]:
    others = _numbers("--other-cost", other)
    misses = _numbers("--missed-cost", missed)
    targets = []
    for value in cost or []:
        type_, equals, numbers = value.rpartition("=")
        targets += [[f"{type_}{equals}{number}"] for number in _numbers("--cost", numbers)]
    points = product(targets or [[]], others, misses)
    distinct = dict.fromkeys(option_groups.parsed_costs(*point) for point in points)
    return [costs for costs in distinct if costs]


def _numbers(name: str, text: str) -> list[float]:
    try:
        return [float(number) for number in text.split(",")]
    except ValueError:
        raise InputError(f"{name} takes numbers parted by commas, not {shorten(text)}") from None
