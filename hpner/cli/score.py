"""`hpner score`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from hpner.cli.common import Encoding, say
from hpner.corpus.files import read_file
from hpner.workflows import score as workflow


def score(
    gold: Annotated[Path, typer.Argument(help="The labelled file.")],
    predictions: Annotated[Path, typer.Argument(help="The same sentences, as tagged.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print counts and fractions.")] = False,
    encoding: Encoding = None,
) -> None:
    """Score predictions against gold, by exact match of span and type."""
    sides = [workflow.Labelled(str(p), read_file(p, encoding)) for p in (gold, predictions)]
    scores = workflow.score(*sides)
    if scores.warning:
        say(scores.warning)
    if as_json:
        print(json.dumps(scores.as_json(), ensure_ascii=False))
    else:
        print(workflow.standard_report(sides[0], sides[1], scores))
