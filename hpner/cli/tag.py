"""`hpner tag`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hpner.cli import common, option_groups
from hpner.corpus.reading.options import ReadOptions
from hpner.models.catalog import locate
from hpner.models.tag_files import Tagging, results_for, tag_files
from hpner.system.errors import InputError
from hpner.system.files import prepare_workspace_for, remove_partials
from hpner.system.workers import open_workers


@option_groups.taking(option_groups.reading)
def tag(
    model: Annotated[str, typer.Argument(help="A checkpoint, an export or a Hugging Face model.")],
    files: Annotated[
        list[Path], common.listed_path("Corpus files; labels are ignored.", "FILE...")
    ],
    threshold: Annotated[
        list[str] | None,
        typer.Option(metavar="[TYPE=]SCORE", help="Drop mentions scored under this. Repeatable."),
    ] = None,
    cost: common.Cost = None,
    other_cost: common.OtherCost = 1.0,
    missed_cost: common.MissedCost = 0.0,
    o_bias: common.OBias = 0.0,
    map_: common.Renames = None,
    text: Annotated[bool, typer.Option("--text", help="FILE is raw text.")] = False,
    device: common.Device = "auto",
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each FILE's result there.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace results in DIR.")] = False,
    workers: common.WorkerCount = None,
    scheduler: common.Scheduler = None,
    *,
    reading: ReadOptions,
) -> None:
    """Print each sentence of FILE with its scored mentions, as JSON Lines."""
    tagger = locate(model, common.parsed_renames(map_))
    thresholds = common.by_type("--threshold", threshold)
    if "" in thresholds:
        thresholds = dict.fromkeys(tagger.types, thresholds.pop("")) | thresholds
    costs = common.parsed_costs(cost, other_cost, missed_cost)
    settings = tagger.settings_for(thresholds, costs, o_bias)
    task = Tagging(tagger, settings, reading, text, device)
    if out:
        results = results_for(files, out, overwrite=overwrite)
        prepare_workspace_for(out)  # a cluster's workers do not know that it is the workspace
        _into_files(task, results, workers, scheduler)
    elif len(files) > 1 or workers or scheduler:
        raise InputError("several files, --workers and --scheduler need --out DIR for the results")
    else:
        _onto_standard_output(task, files[0])


def _onto_standard_output(task: Tagging, file: Path) -> None:
    done = 0
    with common.progress_bar(hidden=sys.stdout.isatty()) as bar:
        shown = bar.add_task("Tagging", total=None)
        for lines in task.lines(file):
            sys.stdout.write("".join(lines))
            bar.update(shown, description=f"Tagged {(done := done + len(lines)):,} sentences")
    if not done:
        common.say(f"{file} holds no text")


def _into_files(
    task: Tagging, results: dict[Path, Path], workers: int | None, scheduler: str | None
) -> None:
    try:
        with (
            open_workers(workers, scheduler, task.device) as pool,
            common.counting_runs("Tagging", "files") as listener,
        ):
            failed = tag_files(task, results, pool, listener, common.say)
    finally:
        remove_partials(next(iter(results.values())).parent, {r.name for r in results.values()})
    if failed:
        raise InputError(f"{failed:,} of {len(results):,} files could not be tagged")
