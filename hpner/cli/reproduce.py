"""`hpner reproduce`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hpner.cli import common, option_groups
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.splits import Corpus
from hpner.networks.config import DEFAULT_MEMBERS
from hpner.papers.results import CURVES_NAME, RESULTS_NAME, as_json
from hpner.system import locations
from hpner.system.errors import InputError, printable_json
from hpner.training.options import CURVE_SEEDS, PAPERS_FIRST_MODELS, Options, Paper, Scale

_SEEDS_HELP = f"Runs of each model: {Scale.seeds}, or {CURVE_SEEDS} for structure-regularization."


@option_groups.taking(option_groups.reading)
@option_groups.taking(option_groups.features)
def reproduce(
    corpus: Annotated[Path, common.listed_path("A folder of splits, with a test split.")],
    paper: Annotated[Paper, typer.Option(help="Which paper.")] = "high-precision",
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="By default, where the Papers page will find it."),
    ] = None,
    vectors: common.Vectors = None,
    seeds: Annotated[int | None, typer.Option(help=_SEEDS_HELP)] = None,
    members: Annotated[int, typer.Option(help="The bootstrap CRF's size.")] = DEFAULT_MEMBERS,
    epochs: common.Epochs = None,
    tuning_epochs: Annotated[int, typer.Option(help="Of a fine-tune.")] = Scale.tuning_epochs,
    device: common.Device = "auto",
    workers: common.WorkerCount = None,
    scheduler: common.Scheduler = None,
    *,
    reading: ReadOptions,
    features: dict[str, Any],
) -> None:
    """Run a paper's experiments. Finished runs are never repeated."""
    is_first = paper == "high-precision"
    if not is_first and Scale(members=members, tuning_epochs=tuning_epochs) != Scale():
        raise InputError("--members and --tuning-epochs are for --paper high-precision")
    options = Options(
        PAPERS_FIRST_MODELS[paper], epochs, device=device, vectors=vectors, **features
    )
    if seeds is None:
        seeds = Scale.seeds if is_first else CURVE_SEEDS
    scale, opened = Scale(seeds, members, tuning_epochs), Corpus.open(corpus, reading)
    out = out or locations.home() / "papers" / opened.name

    from hpner.papers.high_precision.results import reproduce
    from hpner.papers.structure_regularization.results import reproduce_curves
    from hpner.system.workers import open_workers

    with (
        open_workers(workers, scheduler, options.training_device) as pool,
        common.counting_runs() as listener,
    ):
        if is_first:
            printed = as_json(reproduce(opened, options, scale, out, pool, listener))
        else:
            printed = as_json(reproduce_curves(opened, options, seeds, out, pool, listener))
    print(printable_json(printed), end="")
    common.say(f"Saved to {out / (RESULTS_NAME if is_first else CURVES_NAME)}")
