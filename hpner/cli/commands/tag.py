"""`hpner tag`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hpner.cli.shared import option_groups, options, output
from hpner.cli.shared.options import listed_path, named, option
from hpner.models.catalog import locate
from hpner.models.tag_files import Tagging, results_for, tag_files
from hpner.system.errors import InputError
from hpner.system.files import prepare_workspace_for, remove_partials
from hpner.system.workers import open_workers


def tag(
    model: Annotated[str, typer.Argument(help="Any model or export, or spacy:NAME.")],
    files: Annotated[list[Path], listed_path("Corpus files; labels are ignored.", "FILE...")],
    *,
    threshold: Annotated[
        list[str] | None, option("Drop mentions scored under this. Repeatable.", "[TYPE=]SCORE")
    ] = None,
    costs: option_groups.GivenCosts,
    o_bias: options.OBias = 0.0,
    map_: options.Renames = None,
    text: Annotated[bool, named("--text", "FILE is raw text.")] = False,
    device: options.Device = "auto",
    out: Annotated[Path | None, option("Write each FILE's result there.", "DIR")] = None,
    overwrite: Annotated[bool, named("--overwrite", "Replace results in DIR.")] = False,
    workers: options.WorkerCount = None,
    scheduler: options.Scheduler = None,
    reading: option_groups.Reading,
) -> None:
    """Print each sentence of FILE with its scored mentions, as JSON Lines."""
    tagger = locate(model, options.parsed_renames(map_))
    thresholds = options.by_type("--threshold", threshold)
    if "" in thresholds:
        thresholds = dict.fromkeys(tagger.types, thresholds.pop("")) | thresholds
    settings = tagger.settings_for(thresholds, costs, o_bias)
    task = Tagging(tagger, settings, reading, text, device)
    if not out:
        if len(files) > 1 or workers or scheduler:
            cause = "several files, --workers and --scheduler need --out DIR for the results"
            raise InputError(cause)
        _onto_standard_output(task, files[0])
        return

    results = results_for(files, out, overwrite=overwrite)
    prepare_workspace_for(out)  # a cluster's workers do not know that it is the workspace
    try:
        with (
            open_workers(workers, scheduler, device) as pool,
            output.counting_runs("Tagging", "files") as listener,
        ):
            failed = tag_files(task, results, pool, listener, output.say)
    finally:
        remove_partials(out, {result.name for result in results.values()})
    if failed:
        raise InputError(f"{failed:,} of {len(results):,} files could not be tagged")


def _onto_standard_output(task: Tagging, file: Path) -> None:
    done = 0
    with output.progress_bar(hidden=sys.stdout.isatty()) as bar:
        shown = bar.add_task("Tagging", total=None)
        for lines in task.lines(file):
            sys.stdout.write("".join(lines))
            done += len(lines)
            bar.update(shown, description=f"Tagged {done:,} sentences")
    if not done:
        output.say(f"{file} holds no text")
