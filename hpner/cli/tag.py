"""`hpner tag`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hpner.cli import bundles, common
from hpner.corpus.files import read_file
from hpner.corpus.intake import ReadOptions
from hpner.corpus.sentences import Sentence
from hpner.corpus.text import read_raw_text
from hpner.corpus.writers import as_line
from hpner.errors import InputError
from hpner.models.templates import check_columns
from hpner.workflows.locating import locate, settings_with


@bundles.taking(bundles.reading)
def tag(
    model: Annotated[str, typer.Argument(help="A checkpoint, an export or a Hugging Face model.")],
    file: Annotated[Path, typer.Argument(help="A corpus file; its labels are ignored.")],
    threshold: Annotated[
        list[str] | None,
        typer.Option(metavar="[TYPE=]SCORE", help="Drop mentions scored under this. Repeatable."),
    ] = None,
    cost: common.Cost = None,
    other_cost: common.OtherCost = 1.0,
    missed_cost: common.MissedCost = 0.0,
    o_bias: common.OBias = 0.0,
    map_: common.Renames = None,
    text: Annotated[bool, typer.Option("--text", help="FILE is raw text.")] = False,
    device: common.Device = "auto",
    *,
    reading: ReadOptions,
) -> None:
    """Print each sentence of FILE with its scored mentions, as JSON Lines."""
    located = locate(model, common.parsed_renames(map_))
    abilities = located.abilities
    thresholds = common.by_type("--threshold", threshold)
    if "" in thresholds:
        thresholds = dict.fromkeys(abilities.types, thresholds.pop("")) | thresholds
    costs = common.parsed_costs(cost, other_cost, missed_cost)
    settings = settings_with(abilities, located.point, thresholds, costs, o_bias)
    sentences = read_raw_text(file, reading.encoding) if text else _corpus_file(file, reading)
    if not sentences:
        common.say(f"{file} holds no text")
        return
    try:
        check_columns(abilities.templates, sentences)
    except InputError as error:
        raise InputError.at(file, None, str(error)) from None

    from hpner.workflows.tagger import load_tagger

    tagged = load_tagger(located, device).tag_sentences(sentences, settings)
    with common.progress_bar(hidden=sys.stdout.isatty()) as bar:
        for sentence in bar.track(tagged, len(sentences), description="Tagging"):
            print(as_line(sentence))


def _corpus_file(file: Path, options: ReadOptions) -> list[Sentence]:
    try:
        return read_file(file, options, "text")
    except InputError as error:
        if not file.is_file():
            raise
        raise InputError(f"{error}. If this is raw text, add --text") from None
