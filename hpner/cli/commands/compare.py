"""`hpner compare`."""

from pathlib import Path
from typing import Annotated

import typer

from hpner.cli.shared import option_groups, options
from hpner.cli.shared.options import listed_path, named, option
from hpner.cli.shared.output import print_json, say
from hpner.cli.shared.statuses import FailedCheck
from hpner.system.errors import InputError, printable

_ABOUT_FAILING = "Exit with 1 if NEW is worse by more than chance. Bad input exits with 2."


def compare(
    gold: Annotated[Path, listed_path("Labelled text that neither model was trained on.")],
    old: Annotated[str, typer.Argument(help="A model, or a file of its predictions.")],
    new: Annotated[str, typer.Argument(help="The one that is to replace it.")],
    *,
    precision: Annotated[float, option("The precision at which they meet.", "FRACTION")] = 0.95,
    type_: Annotated[str | None, named("--type", "Compare on this type alone.")] = None,
    as_json: Annotated[bool, named("--json", "Print the verdict and its figures.")] = False,
    fail_if_worse: Annotated[bool, named("--fail-if-worse", _ABOUT_FAILING)] = False,
    map_: options.Renames = None,
    device: options.Device = "auto",
    reading: option_groups.Reading,
) -> None:
    """Say which of two models keeps more recall at a precision, and whether that is chance."""
    from hpner.evaluation import compare_files
    from hpner.figures.gate import Gate

    renames = options.parsed_renames(map_)
    request = compare_files.Request(gold, old, new, precision, type_, renames, device)
    gate = Gate(*compare_files.compare(request, reading, say))
    if as_json:
        print_json(gate.as_json())
    else:
        print("\n".join(map(printable, gate.lines())))
    if fail_if_worse and gate.is_worse is None:
        raise InputError.at(gold, None, "it has too few documents for --fail-if-worse to judge")
    if fail_if_worse and gate.is_worse:
        raise FailedCheck
