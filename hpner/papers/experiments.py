"""Which code runs each paper's experiments. It is imported only then, since it loads torch."""

import pkgutil
from dataclasses import dataclass
from pathlib import Path

from hpner.corpus.splits import Corpus
from hpner.papers.results import CURVES_NAME, RESULTS_NAME, Curves, Results, write_results
from hpner.system.errors import InputError
from hpner.system.files import check_writable
from hpner.system.workers import Workers
from hpner.training.options import CURVE_SEEDS, Options, Paper, Scale
from hpner.training.request import Listener


@dataclass(frozen=True)
class Experiments:
    package: str  # under hpner.papers. Its `results.reproduce` takes what `run` does
    file_name: str  # of the results
    usual_seeds: int
    takes_only_seeds: bool = False  # of a `Scale`

    def scale(self, seeds: int | None, members: int, tuning_epochs: int) -> Scale:
        """Give the scale that a user asks for, or refuse the parts that this paper lacks."""
        scale = Scale(self.usual_seeds if seeds is None else seeds, members, tuning_epochs)
        if self.takes_only_seeds and scale != Scale(scale.seeds):
            raise InputError("--members and --tuning-epochs are for --paper high-precision")
        return scale

    def run(
        self, corpus: Corpus, base: Options, scale: Scale, out: Path, pool: Workers, count: Listener
    ) -> Results | Curves:
        """Do the runs that `out` does not hold yet, and save the results there."""
        check_writable(out)
        reproduce = pkgutil.resolve_name(f"hpner.papers.{self.package}.results:reproduce")
        results: Results | Curves = reproduce(corpus, base, scale, out, pool, count)
        write_results(out / self.file_name, results)
        return results


EXPERIMENTS: dict[Paper, Experiments] = {
    "high-precision": Experiments("high_precision", RESULTS_NAME, Scale.seeds),
    "structure-regularization": Experiments(
        "structure_regularization", CURVES_NAME, CURVE_SEEDS, takes_only_seeds=True
    ),
}
