import subprocess
import sys
from dataclasses import replace

import pytest

import hpner
from hpner.corpus.splits import Corpus
from hpner.models.registry import open_model
from hpner.system.errors import InputError
from hpner.training.options import Options
from hpner.training.request import Request, Watcher
from hpner.training.train import train
from tests.examples import TINY_CORPUS


@pytest.fixture
def corpus(write):
    return Corpus.open(write(TINY_CORPUS))


@pytest.fixture
def options(write):
    return Options("semi-crf", epochs=1, vectors=str(write("annika 1 0\n", "vectors.txt")))


@pytest.mark.parametrize(
    ("goal", "members", "voters"), [("model", 1, 1), ("best", 3, 1), ("bootstrap", 1, 2)]
)
def test_each_goal_gives_the_model_that_it_saved(corpus, options, tmp_path, goal, members, voters):
    model = train(Request(goal, corpus, options, tmp_path / "out", members=2, workers=1))
    assert model == open_model(tmp_path / "out")
    assert len(set(model.members)) == members
    assert len(set(model.members[0].card.weights)) == voters


@pytest.mark.parametrize("goal", ["model", "best"])
def test_a_finished_model_is_kept_only_when_asked_and_never_trained_again(
    corpus, options, tmp_path, goal
):
    request, epochs = Request(goal, corpus, options, tmp_path / "out"), []
    model = train(request)
    with pytest.raises(InputError, match="--overwrite"):
        train(request)
    kept = train(replace(request, keeps_finished=True), Watcher(finished_epoch=epochs.append))
    assert kept == model and not epochs


@pytest.mark.parametrize("goal", ["best", "model"])
def test_the_share_done_only_rises_and_each_note_is_heard_once(corpus, options, tmp_path, goal):
    if goal == "model":
        options = Options("feature-crf", epochs=2, l2="cv")
    shares, notes, sizes = [], [], []
    watcher = Watcher(
        advanced=shares.append, noted=notes.append, prepared=lambda *n: sizes.append(n)
    )
    train(Request(goal, corpus, options, tmp_path / "out"), watcher)
    assert shares == sorted(shares) and shares[-1] == pytest.approx(1)
    assert notes and len(set(notes)) == len(notes)
    assert sizes == [(27, 3)]


def test_python_trains_one_semi_crf_unless_told_otherwise(corpus):
    assert hpner.train(corpus.path, epochs=1).model.preset == "semi-crf"
    with pytest.raises(InputError, match="give it a folder"):
        hpner.train(corpus.path, "best")


def test_a_bad_request_is_refused_before_torch_is_loaded():
    program = (
        "import atexit, sys; from hpner.cli.main import run;"
        "atexit.register(lambda: print('torch' in sys.modules)); run()"
    )
    command = ["distill", "crf", "sample", "--copies", "0", "--out", "unused"]
    result = subprocess.run(
        [sys.executable, "-c", program, *command], capture_output=True, text=True
    )
    assert result.stdout == "False\n" and "number of copies" in result.stderr
