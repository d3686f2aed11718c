"""Train the shipped models: python -m checkpoints.rebuild CONLL_2003_FOLDER [MODEL ...]"""

import shutil
import sys
import tempfile
from pathlib import Path

import torch

import hpner
from checkpoints.student_vectors import UNCASED, student_vectors
from hpner.cli.shared.output import watching
from hpner.corpus.splits import Corpus
from hpner.models.kinds.ensemble import Ensemble
from hpner.networks.config import PAPERS_MODELS, SHIPPED_MODELS
from hpner.networks.storage.card import read_card
from hpner.networks.storage.weights import pack_vectors
from hpner.system import locations
from hpner.training.distillation import distill
from hpner.training.options import BEST, BEST_MODEL, STUDENT_EPOCHS, Options
from hpner.training.request import Request
from hpner.training.runs import Data, Run

HERE = Path(__file__).parent


def train_distilled(path: Path, out: Path) -> None:
    """Distil the best recipe into a student whose vectors, unlike a user's, are made afresh."""
    corpus = Corpus.open(path)
    options = Options(BEST_MODEL, STUDENT_EPOCHS, device="cpu")
    teacher = locations.home() / "models" / f"{corpus.name}-{BEST}"
    if not (teacher / Ensemble.manifest).exists():
        hpner.train(path, BEST, out=teacher)
    student = Run(Data.of(corpus), options, pack_vectors(student_vectors()))
    with watching("Distilling", options.epoch_count) as watcher:
        watcher.prepared(len(student.data.train), len(student.data.dev))
        distill(Request("student", corpus, options, out, teacher=teacher), student, out, watcher)


def install(model: str, trained: Path) -> None:
    """Ship a model. The paper's models share a vector table, which is kept once beside them."""
    shutil.rmtree(HERE / model, ignore_errors=True)
    shutil.copytree(trained, HERE / model)
    shutil.copymode(HERE, HERE / model)
    if model in PAPERS_MODELS:
        [table] = (HERE / model).glob("vectors-*")
        table.replace(HERE / table.name)
    used = {read_card(HERE / name).vectors[:12] for name in PAPERS_MODELS}
    for table in HERE.glob("vectors-*"):
        if table.stem.removeprefix("vectors-") not in used:
            table.unlink()


def main(corpus: str, *models: str) -> None:
    torch.set_num_threads(1)  # so that the weights do not depend on how many cores there are
    for model in models or SHIPPED_MODELS:
        with tempfile.TemporaryDirectory() as out:
            if model in PAPERS_MODELS:
                hpner.train(corpus, model, vectors=UNCASED, device="cpu", out=out)
            else:
                train_distilled(Path(corpus), Path(out))
            install(model, Path(out))


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(SHIPPED_MODELS):
        sys.exit(__doc__)
    main(*sys.argv[1:])
