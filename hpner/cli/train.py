"""`hpner train`."""

from typing import Annotated, Any

import typer

from hpner.cli import common, option_groups
from hpner.cli.common import say
from hpner.cli.watching import watching
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.splits import Corpus
from hpner.networks.config import PRESETS
from hpner.training.options import BEST, BEST_MEMBERS, options_for


@option_groups.taking(option_groups.reading)
@option_groups.taking(option_groups.features)
@option_groups.taking(option_groups.method)
@option_groups.taking(option_groups.start)
def train(
    corpus: common.CorpusPath,
    out: common.Out,
    model: Annotated[
        str, typer.Option(metavar="|".join([BEST, *PRESETS]), help="What to train.")
    ] = BEST,
    epochs: common.Epochs = None,
    seed: common.Seed = 0,
    device: common.Device = "auto",
    max_width: common.MaxWidth = None,
    cost: common.Cost = None,
    other_cost: common.OtherCost = 1.0,
    missed_cost: common.MissedCost = 0.0,
    overwrite: common.Overwrite = False,
    *,
    reading: ReadOptions,
    features: dict[str, Any],
    method: dict[str, Any],
    start: dict[str, Any],
) -> None:
    """Train a model, and save it as a checkpoint. Run it again to go on after a stop."""
    costs = common.parsed_costs(cost, other_cost, missed_cost)
    plain = {"epochs": epochs, "seed": seed, "device": device, "max_width": max_width}
    options = options_for(model, costs=costs, **plain, **start, **features, **method)
    opened = Corpus.open(corpus, reading)

    from hpner.training.ensembles import train_best
    from hpner.training.runs import Run
    from hpner.training.train import train_into

    if model == BEST:
        source = options.backbone or options.vectors or options.init
        say(f"The best recipe is {BEST_MEMBERS} seeds of {options.model} on {source}")
    run = Run.prepare(opened, options)
    sizes = f": {len(run.data.train):,} sentences, and {len(run.data.dev):,} for dev"
    with watching(f"Training {model}", options.passes, sizes) as watcher:
        if model == BEST:
            train_best(opened, run, out, watcher, overwrite=overwrite)
        else:
            train_into(out, run, watcher, overwrite=overwrite)
    say(f"Saved to {out}")
