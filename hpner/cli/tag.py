"""`hpner tag`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hpner.cli import common
from hpner.corpus.files import read_file
from hpner.corpus.jsonl import as_line
from hpner.corpus.plain import read_text
from hpner.corpus.sentences import Sentence
from hpner.corpus.text import split_text
from hpner.errors import InputError
from hpner.models.settings import settings_for
from hpner.models.templates import check_columns
from hpner.store import catalog
from hpner.store.card import read_card


def tag(
    model: Annotated[str, typer.Argument(help="A checkpoint folder, or a shipped model's name.")],
    file: Annotated[Path, typer.Argument(help="A corpus file; its labels are ignored.")],
    threshold: Annotated[
        list[str] | None,
        typer.Option(metavar="[TYPE=]SCORE", help="Drop mentions scored under this. Repeatable."),
    ] = None,
    cost: common.Cost = None,
    other_cost: common.OtherCost = 1.0,
    missed_cost: common.MissedCost = 0.0,
    o_bias: Annotated[float, typer.Option(help="Added to the score of O, -10 to 10.")] = 0.0,
    text: Annotated[bool, typer.Option("--text", help="FILE is raw text.")] = False,
    device: common.Device = "auto",
    encoding: common.Encoding = None,
) -> None:
    """Print each sentence of FILE with its scored mentions, as JSON Lines."""
    config = read_card(catalog.locate(model)).network
    thresholds = common.by_type("--threshold", threshold)
    if "" in thresholds:
        thresholds = dict.fromkeys(config.types, thresholds.pop("")) | thresholds
    costs = common.parsed_costs(cost, other_cost, missed_cost)
    settings = settings_for(config, thresholds, costs, o_bias)
    sentences = _raw_text(file, encoding) if text else _corpus_file(file, encoding)
    try:
        check_columns(config.templates, sentences)
    except InputError as error:
        raise InputError.at(file, None, str(error)) from None

    from hpner.workflows.tagger import Tagger

    tagged = Tagger.load(model, device).tag_sentences(sentences, settings)
    with common.progress_bar(hidden=sys.stdout.isatty()) as bar:
        for sentence in bar.track(tagged, len(sentences), description="Tagging"):
            print(as_line(sentence))


def _raw_text(file: Path, encoding: str | None) -> list[Sentence]:
    if sentences := [sentence for _, sentence in split_text(read_text(file, encoding))]:
        return sentences
    raise InputError.at(file, None, "the file is empty: it holds no text")


def _corpus_file(file: Path, encoding: str | None) -> list[Sentence]:
    try:
        return read_file(file, encoding, need_labels=False)
    except InputError as error:
        if not file.is_file():
            raise
        raise InputError(f"{error}. If this is raw text, add --text") from None
