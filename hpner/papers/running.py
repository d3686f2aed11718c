"""Running either paper's experiments."""

from pathlib import Path

from hpner.corpus.splits import Corpus
from hpner.papers.storage.results import CURVES_NAME, RESULTS_NAME, Curves, Results, write_results
from hpner.system.errors import InputError
from hpner.system.files import check_writable
from hpner.system.workers import Workers
from hpner.training.options import CURVE_SEEDS, Options, Paper, Scale
from hpner.training.request import Listener

FILE_NAMES = {"high-precision": RESULTS_NAME, "structure-regularization": CURVES_NAME}


def scale_for(paper: Paper, seeds: int | None, members: int, tuning_epochs: int) -> Scale:
    """Give the scale that a user asks for, or refuse the parts that this paper lacks."""
    if paper == "high-precision":
        return Scale(Scale.seeds if seeds is None else seeds, members, tuning_epochs)
    scale = Scale(CURVE_SEEDS if seeds is None else seeds, members, tuning_epochs)
    if scale != Scale(scale.seeds):
        raise InputError("--members and --tuning-epochs are for --paper high-precision")
    return scale


def reproduce(
    paper: Paper,
    corpus: Corpus,
    base: Options,
    scale: Scale,
    out: Path,
    pool: Workers,
    count: Listener,
) -> Results | Curves:
    """Do the runs that `out` does not hold yet, and save the results there."""
    from hpner.papers.high_precision import experiments as first  # both load torch
    from hpner.papers.structure_regularization import experiments as second

    check_writable(out)
    run = first.reproduce if paper == "high-precision" else second.reproduce
    results = run(corpus, base, scale, out, pool, count)
    write_results(out / FILE_NAMES[paper], results)
    return results
