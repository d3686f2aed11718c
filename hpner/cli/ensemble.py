"""`hpner ensemble`."""

from pathlib import Path
from typing import Annotated

import typer

from hpner.cli import bundles, common
from hpner.corpus.folders import Corpus
from hpner.corpus.intake import ReadOptions


@bundles.taking(bundles.reading)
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

    from hpner.workflows.learning.ensembles import combine

    made = combine(models, out, opened, overwrite=overwrite)
    common.print_json({"checkpoint": str(out), "members": len(made.members), "echo": made.echo})
