"""`hpner distill`."""

from typing import Annotated

import typer

from hpner.cli.shared import option_groups, options
from hpner.cli.shared.output import say, watching
from hpner.corpus.splits import Corpus
from hpner.training.options import BEST_MODEL, DEFAULT_COPIES, STUDENT_EPOCHS, Options
from hpner.training.request import Request


def distill(
    teacher: Annotated[str, typer.Argument(help="A model that tags the corpus's types.")],
    corpus: options.CorpusPath,
    *,
    out: options.Out,
    copies: Annotated[int, options.option("Varied copies to label.")] = DEFAULT_COPIES,
    epochs: Annotated[
        int, options.option("All passes; the later half skip the copies.")
    ] = STUDENT_EPOCHS,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    vectors: options.Vectors = None,
    overwrite: options.Overwrite = False,
    reading: option_groups.Reading,
) -> None:
    """Train a small, fast model from a large one. Run it again to go on after a stop."""
    chosen = Options(BEST_MODEL, epochs, seed, device, vectors)
    opened = Corpus.open(corpus, reading)
    request = Request("student", opened, chosen, out, overwrite, teacher=teacher, copies=copies)

    from hpner.training.train import train

    with watching("Distilling", epochs) as watcher:
        train(request, watcher)
    say(f"Saved to {out}")
