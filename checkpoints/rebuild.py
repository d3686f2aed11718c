"""Train the shipped models again, from CoNLL-2003 and from text with no labels."""

import argparse
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import torch

import hpner
from hpner.cli.shared.output import watching
from hpner.corpus.inputs.unlabelled import text_files
from hpner.corpus.splits import Corpus
from hpner.models.kinds.ensemble import Ensemble
from hpner.networks.config import PAPERS_MODELS, SHIPPED_MODELS
from hpner.networks.storage.card import read_card
from hpner.system import locations
from hpner.training.options import BEST, student_options
from hpner.training.request import Request
from hpner.training.train import train

HERE = Path(__file__).parent
VECTORS = "google-bert/bert-base-uncased"
STUDENT_BACKBONE = "sentence-transformers/all-MiniLM-L6-v2"
STUDENT_EPOCHS, STUDENT_COPIES = 8, 3


def train_distilled(path: Path, text: Sequence[Path], out: Path) -> None:
    """Distil the best recipe into a student that, unlike a user's, starts from no shipped one."""
    corpus, files = Corpus.open(path), tuple(text_files(text, print))
    teacher = locations.home() / "models" / f"{corpus.name}-fine-tuned"
    if not (teacher / Ensemble.manifest).exists():
        hpner.train(path, BEST, fine_tune=True, out=teacher)
    options = student_options(None, STUDENT_BACKBONE, epochs=STUDENT_EPOCHS)
    request = Request(
        "student", corpus, options, out, teacher=teacher, copies=STUDENT_COPIES, text=files
    )
    with watching("Distilling") as watcher:
        train(request, watcher)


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of CoNLL-2003")
    parser.add_argument("--text", type=Path, nargs="*", help="files for distilled's teacher")
    parser.add_argument("--models", nargs="+", choices=SHIPPED_MODELS, default=SHIPPED_MODELS)
    given = parser.parse_args()
    if "distilled" in given.models and not given.text:
        parser.error("distilled needs --text: see docs/models.md")
    torch.set_num_threads(1)  # so that the weights do not depend on how many cores there are
    for model in given.models:
        with tempfile.TemporaryDirectory() as out:
            if model in PAPERS_MODELS:
                hpner.train(given.corpus, model, vectors=VECTORS, device="cpu", out=out)
            else:
                train_distilled(given.corpus, given.text, Path(out))
            install(model, Path(out))


if __name__ == "__main__":
    main()
