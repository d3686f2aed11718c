"""Train the shipped models: python checkpoints/rebuild.py CONLL_2003_FOLDER"""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hpner.models.config import PAPERS_MODELS

HERE = Path(__file__).parent
OPTIONS = ["--vectors", "google-bert/bert-base-uncased", "--seed", "0"]


def train(corpus: str, model: str, scratch: Path) -> None:
    command = [sys.executable, "-m", "hpner", "train", corpus, "--model", model, *OPTIONS]
    # One thread each, so that the weights do not depend on how many cores there are.
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    command += ["--device", "cpu", "--out", str(scratch / model)]
    subprocess.run(command, check=True, env=environment)


def install(scratch: Path) -> None:
    """Each new checkpoint holds the same vector table; one copy stays, beside them all."""
    for old in [*HERE.glob("vectors-*"), *(p for m in PAPERS_MODELS for p in HERE.glob(f"{m}/*"))]:
        old.unlink()
    for model in PAPERS_MODELS:
        (HERE / model).mkdir(exist_ok=True)
        for path in (scratch / model).iterdir():
            shutil.copy(path, HERE if path.name.startswith("vectors-") else HERE / model)


def main(corpus: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        list(pool.map(lambda model: train(corpus, model, Path(scratch)), PAPERS_MODELS))
        install(Path(scratch))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
