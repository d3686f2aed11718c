"""`hpner convert`."""

from pathlib import Path
from typing import Annotated, Literal

from hpner.cli.shared.option_groups import Reading
from hpner.cli.shared.options import listed_path, option
from hpner.cli.shared.output import print_data, say
from hpner.corpus.files import read_file
from hpner.corpus.writers import as_columns
from hpner.text.records import as_line


def convert(
    file: Annotated[Path, listed_path("A corpus file, or a brat folder.")],
    to: Annotated[Literal["jsonl", "conll"], option("conll is IOB2.")] = "jsonl",
    *,
    reading: Reading,
) -> None:
    """Print a corpus file in another format."""
    sentences = read_file(file, reading)
    if to == "conll":
        print_data(as_columns(file, sentences))
    else:
        for sentence in sentences:
            print(as_line(sentence))
    if sentences[0].pos or sentences[0].chunk:
        say(f"{file}: its parts of speech and chunks have no place in {to}, and are left out")
