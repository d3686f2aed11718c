"""`hpner convert`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from hpner.cli.common import Encoding
from hpner.corpus.columns import column_lines
from hpner.corpus.files import read_file
from hpner.corpus.jsonl import as_line


def convert(
    file: Annotated[Path, typer.Argument(help="A column or JSON Lines file.")],
    to: Annotated[Literal["jsonl", "conll"], typer.Option(help="conll is IOB2.")] = "jsonl",
    encoding: Encoding = None,
) -> None:
    """Print a corpus file in another format."""
    sentences = read_file(file, encoding)
    print("\n".join(map(as_line, sentences) if to == "jsonl" else column_lines(file, sentences)))
