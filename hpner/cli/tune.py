"""`hpner tune`."""

from pathlib import Path
from typing import Annotated

import typer

from hpner.cli import common, option_groups
from hpner.corpus.reading.options import ReadOptions
from hpner.models.point import Subject
from hpner.system.errors import InputError


@option_groups.taking(option_groups.reading)
def tune(
    model: Annotated[str, typer.Argument(help="A model, or a file of its scored predictions.")],
    labelled: Annotated[Path, common.listed_path("Labelled text that did not choose the model.")],
    precision: Annotated[
        list[str], typer.Option(metavar="[TYPE=]FRACTION", help="The precision wanted. Repeatable.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The exported tagger's folder.")
    ] = None,
    type_: Annotated[
        list[str] | None,
        typer.Option("--type", help="A type for the general precision. Repeatable."),
    ] = None,
    confidence: Annotated[float, typer.Option(help="How sure the promise must be.")] = 0.9,
    on: Annotated[
        Subject, typer.Option(help="new-names promises only names that training never held.")
    ] = "mentions",
    cost: common.Cost = None,
    other_cost: common.OtherCost = 1.0,
    missed_cost: common.MissedCost = 0.0,
    o_bias: common.OBias = 0.0,
    map_: common.Renames = None,
    device: common.Device = "auto",
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an export in DIR.")
    ] = False,
    *,
    reading: ReadOptions,
) -> None:
    """Find the thresholds that keep a precision, and export a tagger that has them."""
    from hpner.evaluation import tune_files
    from hpner.models import promise_text

    wanted, types = common.by_type("--precision", precision), type_ or []
    if "" in wanted and len(wanted) > 1:
        if not types:
            raise InputError("name the types that the general --precision is for, with --type")
        wanted = dict.fromkeys(types, wanted.pop("")) | wanted
    costs, renames = common.parsed_costs(cost, other_cost, missed_cost), common.parsed_renames(map_)
    aim = wanted.get("", wanted), types, confidence
    request = tune_files.Request(model, labelled, *aim, costs, o_bias, renames, device, on)
    point, known = tune_files.tune(request, reading, out, overwrite=overwrite)
    said = [*promise_text.about_types(point), promise_text.about_others(point, known)]
    for line in filter(None, [*said, promise_text.about_cover(point), promise_text.warning(point)]):
        common.say(line)
    if out:
        common.say(f"Saved to {out}")
    common.print_json(tune_files.as_json(point))
