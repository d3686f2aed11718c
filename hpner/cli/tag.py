"""`hpner tag`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hpner.cli.common import Device, Encoding, progress_bar
from hpner.corpus.files import read_file, read_text
from hpner.corpus.jsonl import as_line
from hpner.corpus.sentences import Sentence
from hpner.corpus.text import split_text
from hpner.errors import InputError, shorten
from hpner.models.settings import settings_for
from hpner.store import catalog
from hpner.store.card import read_card


def tag(
    model: Annotated[str, typer.Argument(help="A checkpoint folder, or a shipped model's name.")],
    file: Annotated[Path, typer.Argument(help="A corpus file; its labels are ignored.")],
    threshold: Annotated[
        list[str] | None,
        typer.Option(metavar="[TYPE=]SCORE", help="Drop mentions scored under this. Repeatable."),
    ] = None,
    cost: Annotated[
        list[str] | None,
        typer.Option(metavar="TYPE=COST", help="The cost of a false mention of one type, 1 to 8."),
    ] = None,
    other_cost: Annotated[float, typer.Option(help="The cost of other errors, 0.0001 to 1.")] = 1.0,
    o_bias: Annotated[float, typer.Option(help="Added to the score of O, -10 to 10.")] = 0.0,
    text: Annotated[bool, typer.Option("--text", help="FILE is raw text.")] = False,
    device: Device = "auto",
    encoding: Encoding = None,
) -> None:
    """Print each sentence of FILE with its scored mentions, as JSON Lines."""
    config = read_card(catalog.locate(model)).network
    thresholds, costs = _by_type("--threshold", threshold), _by_type("--cost", cost)
    if "" in thresholds:
        thresholds = dict.fromkeys(config.types, thresholds.pop("")) | thresholds
    if "" in costs:
        raise InputError(f"--cost names its type, as in --cost {config.types[-1]}=3")
    settings = settings_for(config, thresholds, costs, other_cost, o_bias)
    sentences = _raw_text(file, encoding) if text else _corpus_file(file, encoding)

    from hpner.workflows.tagger import Tagger

    tagged = Tagger.load(model, device).tag_sentences(sentences, settings)
    with progress_bar(hidden=sys.stdout.isatty()) as bar:
        for sentence in bar.track(tagged, len(sentences), description="Tagging"):
            print(as_line(sentence))


def _by_type(option: str, values: list[str] | None) -> dict[str, float]:
    """A value that names no type goes under ""."""
    numbers: dict[str, float] = {}
    for value in values or []:
        type_, _, number = (part.strip() for part in value.rpartition("="))
        if type_ in numbers:
            raise InputError(f"{option} is given twice for {type_ or 'all types'}")
        try:
            numbers[type_] = float(number)
        except ValueError:
            raise InputError(f"{option} takes TYPE=NUMBER, not {shorten(value)}") from None
    return numbers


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
