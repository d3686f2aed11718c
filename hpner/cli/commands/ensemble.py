"""`hpner ensemble`."""

from pathlib import Path
from typing import Annotated

import typer

from hpner.cli.shared import option_groups, options, output
from hpner.corpus.splits import Corpus


def ensemble(
    models: Annotated[list[str], typer.Argument(help="Any models that hpner can run.")],
    out: options.Out,
    corpus: Annotated[
        Path | None,
        typer.Option(help="Its dev split sets how the scores are pooled.", parser=options.path),
    ] = None,
    overwrite: options.Overwrite = False,
    *,
    reading: option_groups.Reading,
) -> None:
    """Make one model of several, which gives each mention their mean score."""
    opened = Corpus.open(corpus, reading) if corpus else None

    from hpner.training.ensembles import combine

    made = combine(models, out, opened, overwrite=overwrite)
    fitted = {"echo": made.pooling.equal_strings_weight, "floor": made.pooling.least_score}
    output.print_json({"checkpoint": str(out), "members": len(made.members), **fitted})
