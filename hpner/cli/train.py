"""`hpner train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hpner.cli import bundles, common
from hpner.cli.common import say
from hpner.corpus.folders import Corpus
from hpner.corpus.intake import ReadOptions
from hpner.store.card import Pass
from hpner.workflows.options import Options


@bundles.taking(bundles.reading)
@bundles.taking(bundles.features)
@bundles.taking(bundles.method)
def train(
    corpus: common.CorpusPath,
    model: common.Kind,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The new checkpoint's folder.")],
    epochs: common.Epochs = None,
    seed: Annotated[int, typer.Option(help="Fixes every random choice.")] = 0,
    device: common.Device = "auto",
    vectors: common.Vectors = None,
    init: common.Init = None,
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
) -> None:
    """Train a model, and save it as a checkpoint. Run it again to go on after a stop."""
    costs = common.parsed_costs(cost, other_cost, missed_cost)
    options = Options(
        model, epochs, seed, device, vectors, init, max_width, costs, **features, **method
    )
    opened = Corpus.open(corpus, reading)

    from hpner.workflows.runs import Run
    from hpner.workflows.train import Watcher, train_into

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
        train_into(out, run, watcher, overwrite=overwrite)
    say(f"Saved to {out}")
