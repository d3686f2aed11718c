"""`hpner ensemble`."""

from pathlib import Path
from typing import Annotated

import typer

from hpner.cli import common, option_groups
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.splits import Corpus


@option_groups.taking(option_groups.reading)
def ensemble(
    models: Annotated[list[str], typer.Argument(help="Any models that hpner can run.")],
    out: common.Out,
    corpus: Annotated[
        Path | None,
        typer.Option(help="Its dev split sets the weight of equal strings.", parser=common.path),
    ] = None,
    overwrite: common.Overwrite = False,
    *,
    reading: ReadOptions,
) -> None:
    """Make one model of several, which gives each mention their mean score."""
    opened = Corpus.open(corpus, reading) if corpus else None

    from hpner.training.ensembles import combine

    made = combine(models, out, opened, overwrite=overwrite)
    weight = made.equal_strings_weight
    common.print_json({"checkpoint": str(out), "members": len(made.members), "echo": weight})
