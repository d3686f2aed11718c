"""Arguments and options that several commands take, and the parsing of their values."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hpner.corpus import catalog
from hpner.networks.config import DEFAULT_EPOCHS
from hpner.system.errors import InputError, shorten


def option(about: str, metavar: str | None = None) -> Any:
    return typer.Option(help=about, metavar=metavar)


def named(name: str, about: str) -> Any:
    """Declare an option under this very name, so that a switch has no `--no-` form."""
    return typer.Option(name, help=about)


def listed_path(about: str, metavar: str | None = None) -> Any:
    """Declare an argument that is a path, or begins with the name of a listed corpus."""
    return typer.Argument(help=about, metavar=metavar, parser=path)


def path(given: str) -> Path:
    """Resolve a corpus's path. typer shows this function's name as the argument's type."""
    return catalog.corpus_path(given)


Device = Annotated[str, option("auto takes a CUDA GPU if there is one.", "auto|cpu|cuda")]
CorpusPath = Annotated[Path, listed_path("A folder of splits, one file, or a name such as sample.")]
Out = Annotated[Path, option("The new model's folder.", "DIR")]
Overwrite = Annotated[bool, named("--overwrite", "Replace the model that is in DIR.")]
Seed = Annotated[int, option("Fixes every random choice.")]
Epochs = Annotated[int | None, option(f"All passes. By default, {DEFAULT_EPOCHS} for most models.")]
Vectors = Annotated[
    str | None, option("Word vectors, in place of the shipped table.", "FILE|HUB_NAME")
]
MaxWidth = Annotated[int | None, option("Cap a segment's tokens. By default, the longest mention.")]
OBias = Annotated[float, option("Added to the score of O, -10 to 10.")]
Renames = Annotated[
    list[str] | None,
    typer.Option("--map", metavar="TYPE=[NEW]", help="Rename a type, or leave it out. Repeatable."),
]
WorkerCount = Annotated[int | None, option("Local processes. By default, one a core.")]
Scheduler = Annotated[
    str | None, option("Use this dask.distributed scheduler's workers.", "ADDRESS")
]


def by_type(name: str, values: list[str] | None) -> dict[str, float]:
    """Parse an option's values of the form TYPE=NUMBER. One that names no type goes under ""."""
    numbers: dict[str, float] = {}
    for value in values or []:
        type_, _, number = value.rpartition("=")
        type_ = type_.strip()
        if type_ in numbers:
            raise InputError(f"{name} is given twice for {type_ or 'all types'}")
        try:
            numbers[type_] = float(number.strip())
        except ValueError:
            raise InputError(f"{name} takes TYPE=NUMBER, not {shorten(value)}") from None
    return numbers


def precisions(values: list[str], types: list[str]) -> float | dict[str, float]:
    """Parse --precision: one number, or one for each type. `types` are those of --type."""
    wanted = by_type("--precision", values)
    if "" in wanted and len(wanted) > 1:
        if not types:
            raise InputError("name the types that the general --precision is for, with --type")
        wanted = dict.fromkeys(types, wanted.pop("")) | wanted
    return wanted.get("", wanted)


def parsed_renames(values: list[str] | None) -> dict[str, str]:
    pairs = [pair.partition("=") for value in values or [] for pair in value.split(",")]
    odd = next((old for old, equals, _ in pairs if not equals), None)
    if odd:
        raise InputError(f"--map takes TYPE=NEW, or TYPE= to leave a type out, not {shorten(odd)}")
    return {old.strip(): new for old, _, new in pairs}
