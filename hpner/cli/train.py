"""`hpner train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hpner.cli import bundles, common
from hpner.cli.common import say
from hpner.corpus.folders import Corpus
from hpner.corpus.intake import ReadOptions
from hpner.models.config import PRESETS
from hpner.store.card import Pass
from hpner.workflows.options import BEST, BEST_MEMBERS, options_for


@bundles.taking(bundles.reading)
@bundles.taking(bundles.features)
@bundles.taking(bundles.method)
@bundles.taking(bundles.start)
def train(
    corpus: common.CorpusPath,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The new checkpoint's folder.")],
    model: Annotated[
        str, typer.Option(metavar="|".join([BEST, *PRESETS]), help="What to train.")
    ] = BEST,
    epochs: common.Epochs = None,
    seed: Annotated[int, typer.Option(help="Fixes every random choice.")] = 0,
    device: common.Device = "auto",
    max_width: common.MaxWidth = None,
    cost: common.Cost = None,
    other_cost: common.OtherCost = 1.0,
    missed_cost: common.MissedCost = 0.0,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace a checkpoint that is in DIR.")
    ] = False,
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

    from hpner.workflows.ensembles import train_best
    from hpner.workflows.runs import Run
    from hpner.workflows.train import Watcher, train_into

    if model == BEST:
        source = options.backbone or options.vectors or options.init
        say(f"The best recipe is {BEST_MEMBERS} seeds of {options.model} on {source}")
    run = Run.prepare(opened, options)

    def started(device: str, done: tuple[Pass, ...]) -> None:
        dev = f"{len(run.data.dev):,} for dev"
        resumed = f", going on after epoch {len(done)}" if done else ""
        say(f"Training on {device}: {len(run.data.train):,} sentences, and {dev}{resumed}")

    def finished_pass(result: Pass) -> None:
        f1 = "undefined" if result.dev_f1 is None else f"{100 * result.dev_f1:.2f}"
        figures = f"loss {result.loss:.4f}, dev F1 {f1}, {result.seconds:.0f} s"
        say(f"Epoch {result.epoch}/{options.passes}: {figures}")

    with common.progress_bar() as bar:
        task = bar.add_task(f"Training {model}", total=1.0)
        watcher = Watcher(
            started, lambda done: bar.update(task, completed=done), finished_pass, say
        )
        if model == BEST:
            train_best(opened, run, out, watcher, overwrite=overwrite)
        else:
            train_into(out, run, watcher, overwrite=overwrite)
    say(f"Saved to {out}")
