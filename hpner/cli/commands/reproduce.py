"""`hpner reproduce`."""

from pathlib import Path
from typing import Annotated

from hpner.cli.shared import option_groups, options
from hpner.cli.shared.options import option
from hpner.cli.shared.output import counting_runs, say
from hpner.corpus.splits import Corpus
from hpner.papers import running
from hpner.papers.storage.results import as_json
from hpner.system import locations
from hpner.system.errors import printable_json
from hpner.system.workers import open_workers
from hpner.training.options import CURVE_SEEDS, PAPERS_FIRST_MODELS, Options, Paper, Scale

_ABOUT_OUT = "By default, where the Papers page will find it."
_ABOUT_SEEDS = f"Runs of each model: {Scale.seeds}, or {CURVE_SEEDS} for structure-regularization."


def reproduce(
    corpus: Annotated[Path, options.listed_path("A folder of splits, with a test split.")],
    *,
    paper: Annotated[Paper, option("Which paper.")] = "high-precision",
    out: Annotated[Path | None, option(_ABOUT_OUT, "DIR")] = None,
    vectors: options.Vectors = None,
    seeds: Annotated[int | None, option(_ABOUT_SEEDS)] = None,
    members: Annotated[int, option("The bootstrap CRF's size.")] = Scale.members,
    epochs: options.Epochs = None,
    tuning_epochs: Annotated[int, option("Of a fine-tune.")] = Scale.tuning_epochs,
    device: options.Device = "auto",
    workers: options.WorkerCount = None,
    scheduler: options.Scheduler = None,
    features: option_groups.Features,
    reading: option_groups.Reading,
) -> None:
    """Run a paper's experiments. Finished runs are never repeated."""
    scale = running.scale_for(paper, seeds, members, tuning_epochs)
    chosen = Options(PAPERS_FIRST_MODELS[paper], epochs, device=device, vectors=vectors, **features)
    opened = Corpus.open(corpus, reading)
    out = out or locations.home() / "papers" / opened.name
    with open_workers(workers, scheduler, chosen.training_device) as pool, counting_runs() as count:
        results = running.reproduce(paper, opened, chosen, scale, out, pool, count)
    print(printable_json(as_json(results)), end="")
    say(f"Saved to {out / running.FILE_NAMES[paper]}")
