"""`hpner tag`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hpner.cli import bundles, common
from hpner.corpus.files import read_file
from hpner.corpus.intake import ReadOptions
from hpner.corpus.plain import read_text
from hpner.corpus.sentences import Sentence
from hpner.corpus.text import split_text
from hpner.corpus.writers import as_line
from hpner.errors import InputError, shorten
from hpner.models.settings import Abilities, settings_for
from hpner.models.templates import check_columns
from hpner.store.card import read_card
from hpner.workflows import hub


@bundles.taking(bundles.reading)
def tag(
    model: Annotated[str, typer.Argument(help="A checkpoint, or a Hugging Face model.")],
    file: Annotated[Path, typer.Argument(help="A corpus file; its labels are ignored.")],
    threshold: Annotated[
        list[str] | None,
        typer.Option(metavar="[TYPE=]SCORE", help="Drop mentions scored under this. Repeatable."),
    ] = None,
    cost: common.Cost = None,
    other_cost: common.OtherCost = 1.0,
    missed_cost: common.MissedCost = 0.0,
    o_bias: Annotated[float, typer.Option(help="Added to the score of O, -10 to 10.")] = 0.0,
    map_: Annotated[
        list[str] | None,
        typer.Option(
            "--map", metavar="TYPE=[NEW]", help="Rename or drop a Hugging Face model's type."
        ),
    ] = None,
    text: Annotated[bool, typer.Option("--text", help="FILE is raw text.")] = False,
    device: common.Device = "auto",
    *,
    reading: ReadOptions,
) -> None:
    """Print each sentence of FILE with its scored mentions, as JSON Lines."""
    found = hub.located(model, _renames(map_ or []))
    abilities = (
        Abilities.of(read_card(found).network)
        if isinstance(found, Path)
        else hub.abilities_of(found)
    )
    thresholds = common.by_type("--threshold", threshold)
    if "" in thresholds:
        thresholds = dict.fromkeys(abilities.types, thresholds.pop("")) | thresholds
    costs = common.parsed_costs(cost, other_cost, missed_cost)
    settings = settings_for(abilities, thresholds, costs, o_bias)
    sentences = _raw_text(file, reading.encoding) if text else _corpus_file(file, reading)
    try:
        check_columns(abilities.templates, sentences)
    except InputError as error:
        raise InputError.at(file, None, str(error)) from None

    from hpner.workflows.tagger import load_tagger

    tagged = load_tagger(found, device).tag_sentences(sentences, settings)
    with common.progress_bar(hidden=sys.stdout.isatty()) as bar:
        for sentence in bar.track(tagged, len(sentences), description="Tagging"):
            print(as_line(sentence))


def _renames(values: list[str]) -> dict[str, str]:
    pairs = [pair.partition("=") for value in values for pair in value.split(",")]
    if odd := next((old for old, equals, _ in pairs if not equals), None):
        raise InputError(f"--map takes TYPE=NEW, or TYPE= to leave a type out, not {shorten(odd)}")
    return {old.strip(): new for old, _, new in pairs}


def _raw_text(file: Path, encoding: str | None) -> list[Sentence]:
    if sentences := [sentence for _, sentence in split_text(read_text(file, encoding))]:
        return sentences
    raise InputError.at(file, None, "the file is empty: it holds no text")


def _corpus_file(file: Path, options: ReadOptions) -> list[Sentence]:
    try:
        return read_file(file, options, "text")
    except InputError as error:
        if not file.is_file():
            raise
        raise InputError(f"{error}. If this is raw text, add --text") from None
