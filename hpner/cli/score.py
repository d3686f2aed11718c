"""`hpner score`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from hpner.cli import option_groups
from hpner.cli.common import listed_path, print_json, say
from hpner.corpus.files import read_file
from hpner.corpus.reading.options import ReadOptions
from hpner.evaluation import score as workflow
from hpner.evaluation.measures.pairing import Labelled


@option_groups.taking(option_groups.reading)
def score(
    gold: Annotated[Path, listed_path("The labelled file.")],
    predictions: Annotated[Path, listed_path("The same sentences, as tagged.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print counts and fractions.")] = False,
    *,
    reading: ReadOptions,
) -> None:
    """Score predictions against gold, by exact match of span and type."""
    sides = (
        Labelled(str(gold), read_file(gold, reading, "reference")),
        Labelled(
            str(predictions),
            read_file(predictions, replace(reading, tag_column=None), "predictions"),
        ),
    )
    scores = workflow.score(*sides)
    if scores.paired.warning:
        say(scores.paired.warning)
    if as_json:
        print_json(scores.as_json())
    else:
        print(workflow.standard_report(sides[0], scores))
