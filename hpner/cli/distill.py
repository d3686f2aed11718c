"""`hpner distill`."""

from typing import Annotated

import typer

from hpner.cli import common, option_groups
from hpner.cli.watching import watching
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.splits import Corpus
from hpner.training.options import BEST_MODEL, DEFAULT_COPIES, STUDENT_EPOCHS, Options


@option_groups.taking(option_groups.reading)
def distill(
    teacher: Annotated[str, typer.Argument(help="A model that tags the corpus's types.")],
    corpus: common.CorpusPath,
    out: common.Out,
    copies: Annotated[int, typer.Option(help="Varied copies to label.")] = DEFAULT_COPIES,
    epochs: Annotated[
        int, typer.Option(help="All passes; the later half skip the copies.")
    ] = STUDENT_EPOCHS,
    seed: common.Seed = 0,
    device: common.Device = "auto",
    vectors: common.Vectors = None,
    overwrite: common.Overwrite = False,
    *,
    reading: ReadOptions,
) -> None:
    """Train a small, fast model from a large one. Run it again to go on after a stop."""
    options = Options(BEST_MODEL, epochs, seed, device, vectors)
    opened = Corpus.open(corpus, reading)

    from hpner.training import distillation

    student = distillation.prepare(opened, options)
    with watching("Distilling", options.passes) as watcher:
        distillation.distill(teacher, opened, student, copies, out, watcher, overwrite=overwrite)
    common.say(f"Saved to {out}")
