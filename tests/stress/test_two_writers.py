from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

import hpner
from hpner.corpus.splits import Corpus
from hpner.models import catalog
from hpner.system import files, locations
from hpner.system.errors import InputError
from hpner.training.one_model import train_into
from hpner.training.options import Options, Scale
from hpner.training.request import Watcher
from hpner.training.runs import Run
from hpner.workspace import adding, jobs
from tests.cli.runner import run
from tests.evaluating import splits
from tests.examples import TINY_CORPUS


def winners(work, count=5):
    """Which of so many threads, let go together, were not refused."""
    barrier = Barrier(count)

    def attempt(number):
        barrier.wait()
        try:
            work(number)
        except InputError:
            return []
        return [number]

    with ThreadPoolExecutor(count) as threads:
        return [number for won in threads.map(attempt, range(count)) for number in won]


def test_of_jobs_with_one_name_one_starts(monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", lambda _: None)

    def start(seed):
        jobs.start("mine", jobs.Request("model", "c", "c", Options("crf", seed=seed), Scale()))

    assert winners(start) == [jobs.listed()[0]["mine"].request.options.seed]


def test_predictions_with_one_name_lose_no_split_and_replace_none():
    each = list(splits(locations.SAMPLE_CORPUS).values())
    won = winners(
        lambda n: adding.add_predictions("theirs", "sample", each[n % 2], each[n % 2].gold)
    )
    assert sorted(number % 2 for number in won) == [0, 1]
    assert all(catalog.at_hand().taggers["theirs"].model.covers(split.text) for split in each)


@pytest.mark.parametrize("exists", [False, True])
def test_of_writers_of_one_new_folder_one_succeeds(tmp_path, exists):
    out = tmp_path / "out"
    if exists:
        out.mkdir()

    def fill(number):
        with files.new_folder(out) as partial:
            (partial / str(number)).touch()

    assert winners(fill) == [int(path.name) for path in out.iterdir()]


@pytest.mark.parametrize(
    "command",
    [
        "train sample --model feature-crf",
        "sweep sample --model perceptron --bootstrap",
        "distill crf sample",
        "reproduce sample",
        "ensemble crf",
    ],
)
def test_a_second_run_into_a_folder_is_refused_before_it_trains(write, tmp_path, command):
    out, messages = tmp_path / "out", []

    def intrude(*_):
        with ThreadPoolExecutor(1) as other:
            messages.append(other.submit(run, *command.split(), "--out", out).result().err)
            assert isinstance(other.submit(files.remove, out).exception(), InputError)

    base = Run.prepare(Corpus.open(write(TINY_CORPUS)), Options("perceptron", 1))
    train_into(out, base, Watcher(intrude))
    assert messages == [
        f"hpner: {out}: another run is writing here; wait for it, or choose another folder\n"
    ]
    assert hpner.load(out).types == ("FIRM", "PER") and not list(out.glob(".*"))
