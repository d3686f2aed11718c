"""`hpner score`."""

from pathlib import Path
from typing import Annotated

from hpner.cli.shared.option_groups import Reading
from hpner.cli.shared.options import Renames, listed_path, named, parsed_renames
from hpner.cli.shared.output import print_json, say
from hpner.evaluation import score as scoring


def score(
    gold: Annotated[Path, listed_path("The labelled file.")],
    predictions: Annotated[Path, listed_path("The same sentences, as tagged.")],
    *,
    as_json: Annotated[bool, named("--json", "Print counts and fractions.")] = False,
    map_: Renames = None,
    reading: Reading,
) -> None:
    """Score predictions against gold, by exact match of span and type."""
    scores = scoring.score(gold, predictions, reading, parsed_renames(map_))
    for warning in scores.warnings:
        say(warning)
    if as_json:
        print_json(scores.as_json())
    else:
        print(scoring.standard_report(scores))
