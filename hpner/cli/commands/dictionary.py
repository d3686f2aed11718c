"""`hpner dictionary`."""

from pathlib import Path
from typing import Annotated

import typer

from hpner.cli.shared import options, output
from hpner.cli.shared.options import named, option
from hpner.models import folders
from hpner.models.kinds.dictionary import Dictionary
from hpner.models.names.listing import list_names


def dictionary(
    names: Annotated[Path, typer.Argument(help="A CSV file with the columns name and type.")],
    out: options.Out,
    ignore_case: Annotated[bool, named("--ignore-case", "Match names in any case.")] = False,
    map_: options.Renames = None,
    encoding: Annotated[str | None, option("The file's encoding, such as cp1252.", "NAME")] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Make a model that tags the names in a list, by longest match."""
    folders.check_destination(out, Dictionary, overwrite=overwrite)
    listing = list_names(names, encoding, options.parsed_renames(map_), ignore_case=ignore_case)
    for note in listing.notes:
        output.say(note)
    with folders.saving(out, Dictionary, overwrite=overwrite) as staged:
        Dictionary.of(listing).save(staged)
    output.print_json({"checkpoint": str(out), "names": listing.counts})
