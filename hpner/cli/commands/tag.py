"""`hpner tag`."""

import os
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from hpner.cli.shared import option_groups, options, output
from hpner.cli.shared.options import listed_path, named, option
from hpner.corpus.inputs.finding import find_inputs
from hpner.corpus.reading.options import ReadOptions
from hpner.models.catalog import locate
from hpner.models.tag_files import folders, tables
from hpner.models.tag_files.job import Form, Job
from hpner.models.tag_files.run import Run
from hpner.models.tag_files.running import Crew
from hpner.models.tagger import CANNOT_TAG
from hpner.system.errors import InputError

_ABOUT_PATHS = "Files of text or records, folders of them, or - for standard input."
_ABOUT_TO = "jsonl has a line for each sentence; csv and parquet are one table of mentions."
_ABOUT_OUT = "The table's file, or a folder for each file's JSON Lines. A killed run then goes on."
_LARGE_BYTES = 10**6
_FORMS_BY_SUFFIX: dict[str, Form] = {".csv": "csv", ".parquet": "parquet", ".jsonl": "jsonl"}


def tag(
    model: Annotated[str, typer.Argument(help="Any model or export, or spacy:NAME.")],
    paths: Annotated[list[Path], listed_path(_ABOUT_PATHS, "PATH...")],
    *,
    to: Annotated[Form | None, option(_ABOUT_TO)] = None,
    given_out: Annotated[
        str | None, typer.Option("--out", help=_ABOUT_OUT, metavar="FILE|DIR")
    ] = None,
    overwrite: Annotated[bool, named("--overwrite", "Replace results that are in --out.")] = False,
    threshold: Annotated[
        list[str] | None, option("Drop mentions scored under this. Repeatable.", "[TYPE=]SCORE")
    ] = None,
    costs: option_groups.GivenCosts,
    o_bias: options.OBias = 0.0,
    map_: options.Renames = None,
    text: Annotated[
        bool, named("--text", "Each file is raw text, whatever it looks like.")
    ] = False,
    device: options.Device = "auto",
    workers: options.WorkerCount = None,
    scheduler: options.Scheduler = None,
    reading: option_groups.Reading,
) -> None:
    """Find the mentions in texts, and give them as JSON Lines or as one table."""
    crew = Crew(workers, scheduler)
    out = None if given_out is None else Path(given_out)
    suffix = _suffix_of_file(given_out)
    form = _form_of(to, suffix)
    tagger = locate(model, options.parsed_renames(map_))
    thresholds = options.by_type("--threshold", threshold)
    if "" in thresholds:
        thresholds = dict.fromkeys(tagger.types, thresholds.pop("")) | thresholds
    settings = tagger.settings_for(thresholds, costs, o_bias)
    if form != "jsonl" and not tagger.abilities.can_tag:
        raise InputError.at(tagger.name, None, f"{CANNOT_TAG}, and gives them only as JSON Lines")
    if form == "parquet" and not out and sys.stdout.isatty():
        raise InputError("Parquet is not for a terminal; give --out FILE, or redirect the output")

    keeps_brat_whole = form == "jsonl" and not text
    inputs = find_inputs(paths, output.say, output.own_files(), keeps_brat_whole=keeps_brat_whole)
    results = {}
    if out and form == "jsonl":
        results = folders.results_for(inputs, out, output.say)
        inputs = list(results)
        if suffix in (".jsonl", ".json"):
            output.say(f"{out} will be a folder. For one file, leave out --out, and add > {out}")
    elif out:
        out = out / f"mentions.{form}" if suffix is None else out
        tables.check_table(out, inputs, overwrite=overwrite)

    names_files = any(source.folder for source in inputs) or (len(inputs) > 1 and not out)
    size = sum(source.size for source in inputs)
    given = ReadOptions(**reading.given)
    job = Job(tagger, settings, given, text, form, device, names_files, size > _LARGE_BYTES)
    with output.counting_files(len(inputs), size, is_printing=not out) as listener:
        run = Run(job, inputs, crew, output.say, listener)
        if not out:
            _print(run)
        elif form == "jsonl":
            folders.write_results(run, list(results.values()), out, overwrite=overwrite)
        else:
            tables.write_table(run, out)
            output.say(f"Saved to {out}")
    run.conclude()


def _suffix_of_file(out: str | None) -> str | None:
    """Give the suffix of --out, or None if it names a folder. A `Path` would lose a last slash."""
    if out is None or out.endswith(("/", os.sep)):
        return None
    path = Path(out)
    is_folder = path.is_dir() or not (path.suffix or path.exists())
    return None if is_folder else path.suffix.lower()


def _form_of(to: Form | None, suffix: str | None) -> Form:
    shown = _FORMS_BY_SUFFIX.get(suffix or "")
    if to and shown and to != shown:
        raise InputError(f"--out ends in {suffix}, and --to asks for {to}; change one of them")
    return to or shown or "jsonl"


def _print(run: Run) -> None:
    is_empty = True
    with closing(tables.as_stream(run)) as contents:
        for content in contents:
            is_empty = is_empty and not content
            if run.job.form == "parquet":
                sys.stdout.buffer.write(content)
            else:
                output.print_data(content.decode())
            sys.stdout.flush()
    if is_empty and len(run.inputs) == 1:
        output.say(f"{run.inputs[0].path} holds no text")
