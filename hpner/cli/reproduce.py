"""`hpner reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from hpner import locations
from hpner.cli import common
from hpner.corpus.folders import Corpus
from hpner.models.config import DEFAULT_EPOCHS, DEFAULT_MEMBERS
from hpner.store.results import RESULTS_NAME
from hpner.workflows.options import Options, Scale


def reproduce(
    corpus: Annotated[Path, typer.Argument(help="A folder of splits, with a test split.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="By default, where the Papers page will find it."),
    ] = None,
    vectors: common.Vectors = None,
    seeds: Annotated[int, typer.Option(help="Runs of each model for Table 1.")] = Scale.seeds,
    members: Annotated[int, typer.Option(help="The bootstrap CRF's size.")] = DEFAULT_MEMBERS,
    epochs: common.Epochs = DEFAULT_EPOCHS,
    tuning_epochs: Annotated[int, typer.Option(help="Of a fine-tune.")] = Scale.tuning_epochs,
    device: common.Device = "auto",
    workers: common.WorkerCount = None,
    scheduler: common.Scheduler = None,
    encoding: common.Encoding = None,
) -> None:
    """Run the experiments of Arora et al. (2019). Finished runs are never repeated."""
    options = Options("crf", epochs, device=device, vectors=vectors)
    scale, opened = Scale(seeds, members, tuning_epochs), Corpus.open(corpus, encoding)
    out = out or locations.home() / "papers" / opened.name

    from hpner.workflows.executors import open_workers
    from hpner.workflows.reproduction.results import reproduce

    with open_workers(workers, scheduler, device) as pool, common.counting_runs() as listener:
        results = reproduce(opened, options, scale, out, pool, listener)
    print(results.to_json(), end="")
    common.say(f"Saved to {out / RESULTS_NAME}")
