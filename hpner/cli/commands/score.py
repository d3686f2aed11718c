"""`hpner score`."""

from pathlib import Path
from typing import Annotated

from hpner.cli.shared.option_groups import Reading
from hpner.cli.shared.options import listed_path, named
from hpner.cli.shared.output import print_json, say
from hpner.evaluation import score as scoring


def score(
    gold: Annotated[Path, listed_path("The labelled file.")],
    predictions: Annotated[Path, listed_path("The same sentences, as tagged.")],
    *,
    as_json: Annotated[bool, named("--json", "Print counts and fractions.")] = False,
    reading: Reading,
) -> None:
    """Score predictions against gold, by exact match of span and type."""
    scores = scoring.score(gold, predictions, reading)
    if scores.paired.warning:
        say(scores.paired.warning)
    if as_json:
        print_json(scores.as_json())
    else:
        print(scoring.standard_report(scores))
