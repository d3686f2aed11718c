"""`hpner distill`."""

from pathlib import Path
from typing import Annotated

import typer

from hpner.cli.shared import option_groups, options
from hpner.cli.shared.options import option
from hpner.cli.shared.output import say, watching
from hpner.corpus.inputs.unlabelled import text_files
from hpner.corpus.splits import Corpus
from hpner.system.errors import InputError
from hpner.training.options import DEFAULT_COPIES, student_options
from hpner.training.request import Request

_ABOUT_TEXT = "Files or folders of text with no labels, for the teacher to label."
_HIDDEN_PATHS = typer.Argument(hidden=True, parser=options.path)
_ABOUT_BACKBONE = "A small BERT to start from. By default, the shipped student's."


def distill(
    teacher: Annotated[str, typer.Argument(help="A model that tags the corpus's types.")],
    corpus: options.CorpusPath,
    more_text: Annotated[list[Path] | None, _HIDDEN_PATHS] = None,
    *,
    out: options.Out,
    text: Annotated[
        list[Path] | None, typer.Option(help=_ABOUT_TEXT, metavar="PATH...", parser=options.path)
    ] = None,
    copies: Annotated[int, option("Varied copies of the corpus to label.")] = DEFAULT_COPIES,
    map_: options.Renames = None,
    epochs: options.Epochs = None,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    backbone: Annotated[str | None, option(_ABOUT_BACKBONE, "HUB_NAME|FOLDER")] = None,
    vectors: options.Vectors = None,
    overwrite: options.Overwrite = False,
    reading: option_groups.Reading,
) -> None:
    """Train a small, fast model from a large one. Run it again to go on after a stop."""
    # An option takes one value, so the other paths after --text arrive as arguments.
    if more_text and not text:
        raise InputError(f"{more_text[0]} is one argument too many; put --text before text")
    files = tuple(text_files([*(text or ()), *(more_text or ())], say))
    chosen = student_options(vectors, backbone, epochs=epochs, seed=seed, device=device)
    opened = Corpus.open(corpus, reading)
    request = Request(
        "student",
        opened,
        chosen,
        out,
        overwrite,
        teacher=teacher,
        copies=copies,
        text=files,
        teacher_renames=options.parsed_renames(map_),
    )

    from hpner.training.train import train

    with watching("Distilling") as watcher:
        train(request, watcher)
    say(f"Saved to {out}")
