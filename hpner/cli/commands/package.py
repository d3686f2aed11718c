"""`hpner package`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from hpner.cli.shared import options, output
from hpner.cli.shared.options import named, option
from hpner.models import catalog

_FEWEST_FOR_A_GOOD_CHECK = 50  # mentions


def package(
    model: Annotated[str, typer.Argument(help="An exported tagger, or any other model.")],
    *,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The name to import it by.")],
    out: Annotated[Path, option("The folder for the wheel.", "DIR")] = Path("dist"),
    version: Annotated[
        str | None, option("The wheel's version. By default, one from its content.", "NUMBER")
    ] = None,
    check: Annotated[
        Path | None,
        typer.Option(
            help="Text to check it on. By default, the tuning text or the sample.",
            metavar="PATH",
            parser=options.path,
        ),
    ] = None,
    map_: options.Renames = None,
    overwrite: Annotated[bool, named("--overwrite", "Replace its earlier wheel in DIR.")] = False,
) -> None:
    """Build a wheel that runs a tagger without hpner or torch, in Python or in spaCy."""
    from hpner.models.packages import building, check_text

    tagger = catalog.locate(model, options.parsed_renames(map_))
    tagger = replace(tagger, name=catalog.without_path(model))  # a package holds no path
    building.check_request(tagger, name, out, version, overwrite=overwrite)
    text = check_text.given_text(check, tagger, output.say) if check else None
    output.say(f"Converting {tagger.name}, and checking the package against it")
    built = building.build(tagger, name, out, version=version, text=text, overwrite=overwrite)
    output.say(str(built.agreement))
    if built.agreement.mentions < _FEWEST_FOR_A_GOOD_CHECK:
        output.say("For a check on more mentions, give some of your own text with --check.")
    if not tagger.point:
        output.say("It promises no precision. For a promise, package a tagger from hpner tune.")
    output.print_json({"wheel": str(built.wheel), "checked": built.agreement._asdict()})
