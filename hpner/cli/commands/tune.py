"""`hpner tune`."""

from pathlib import Path
from typing import Annotated

import typer

from hpner.cli.shared import option_groups, options
from hpner.cli.shared.options import listed_path, named, option
from hpner.cli.shared.output import print_json, say
from hpner.models import promise_text
from hpner.models.point import Subject


def tune(
    model: Annotated[str, typer.Argument(help="A model, or a file of its scored predictions.")],
    labelled: Annotated[Path, listed_path("Labelled text that did not choose the model.")],
    *,
    precision: Annotated[list[str], option("The precision wanted. Repeatable.", "[TYPE=]FRACTION")],
    out: Annotated[Path | None, option("The exported tagger's folder.", "DIR")] = None,
    type_: Annotated[
        list[str] | None, named("--type", "A type for the general precision. Repeatable.")
    ] = None,
    confidence: Annotated[float, option("How sure the promise must be.")] = 0.9,
    on: Annotated[
        Subject, option("new-names promises only names that training never held.")
    ] = "mentions",
    costs: option_groups.GivenCosts,
    o_bias: options.OBias = 0.0,
    map_: options.Renames = None,
    device: options.Device = "auto",
    overwrite: Annotated[bool, named("--overwrite", "Replace an export in DIR.")] = False,
    reading: option_groups.Reading,
) -> None:
    """Find the thresholds that keep a precision, and export a tagger that has them."""
    from hpner.evaluation import tune_files

    types = type_ or []
    aim = options.precisions(precision, types)
    renames = options.parsed_renames(map_)
    request = tune_files.Request(
        model, labelled, aim, types, confidence, costs, o_bias, renames, device, on
    )
    point, known = tune_files.tune(request, reading, out, overwrite=overwrite)
    said = [*promise_text.about_types(point), promise_text.about_others(point, known)]
    for line in filter(None, [*said, promise_text.about_cover(point), promise_text.warning(point)]):
        say(line)
    if out:
        say(f"Saved to {out}")
    print_json(tune_files.as_json(point))
