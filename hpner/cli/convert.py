"""`hpner convert`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from hpner.cli import bundles
from hpner.corpus.files import read_file
from hpner.corpus.intake import ReadOptions
from hpner.corpus.writers import as_columns, as_line


@bundles.taking(bundles.reading)
def convert(
    file: Annotated[Path, typer.Argument(help="A corpus file, or a brat folder.")],
    to: Annotated[Literal["jsonl", "conll"], typer.Option(help="conll is IOB2.")] = "jsonl",
    *,
    reading: ReadOptions,
) -> None:
    """Print a corpus file in another format."""
    sentences = read_file(file, reading)
    if to == "conll":
        print(as_columns(file, sentences), end="")
    for sentence in sentences if to == "jsonl" else ():
        print(as_line(sentence))
