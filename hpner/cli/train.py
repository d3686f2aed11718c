"""`hpner train`."""

from pathlib import Path
from typing import Annotated

import typer

from hpner.cli.common import Device, Encoding, progress_bar, say
from hpner.corpus.folders import Corpus
from hpner.models.config import DEFAULT_EPOCHS, PRESETS
from hpner.store.card import Pass


def train(
    corpus: Annotated[Path, typer.Argument(help="A folder of splits, or one file.")],
    model: Annotated[str, typer.Option(metavar="|".join(PRESETS), help="What to train.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The new checkpoint's folder.")],
    epochs: Annotated[int, typer.Option(help="All passes over the corpus.")] = DEFAULT_EPOCHS,
    seed: Annotated[int, typer.Option(help="Fixes every random choice.")] = 0,
    device: Device = "auto",
    vectors: Annotated[
        str | None,
        typer.Option(metavar="FILE|HUB_NAME", help="Word vectors, in place of the shipped table."),
    ] = None,
    init: Annotated[str | None, typer.Option(metavar="MODEL", help="Start from this.")] = None,
    max_width: Annotated[
        int | None, typer.Option(help="Cap semi-ssvm's segments. By default, the longest mention.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace a checkpoint that is in DIR.")
    ] = False,
    encoding: Encoding = None,
) -> None:
    """Train a model, and save it as a checkpoint."""
    opened = Corpus.open(corpus, encoding)

    from hpner.store import checkpoints
    from hpner.workflows import train as workflow

    options = workflow.Options(model, epochs, seed, device, vectors, init, max_width)
    checkpoints.prepare_destination(out, overwrite=overwrite)
    with progress_bar() as bar:
        task = bar.add_task(f"Training {model}", total=1.0)

        def started(train: int, dev: int, device: str) -> None:
            held = " held out of them" if opened.holds_dev_out else ""
            total = train + dev * opened.holds_dev_out
            say(f"Training on {device}: {total:,} sentences, and {dev:,}{held} for dev")

        def finished_pass(result: Pass) -> None:
            f1 = "undefined" if result.dev_f1 is None else f"{100 * result.dev_f1:.2f}"
            figures = f"loss {result.loss:.4f}, dev F1 {f1}, {result.seconds:.0f} s"
            say(f"Epoch {result.epoch}/{epochs}: {figures}")

        watcher = workflow.Watcher(
            started, lambda done: bar.update(task, completed=done), finished_pass
        )
        checkpoint = workflow.train(opened, options, watcher)
    checkpoints.save(checkpoint, out, overwrite=overwrite)
    say(f"Saved to {out}")
