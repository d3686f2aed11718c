import shutil

import pytest

import hpner
from hpner.corpus.reading.options import ReadOptions
from hpner.models import catalog
from hpner.system import locations
from hpner.training.options import Options, Scale
from hpner.workspace import adding, jobs
from tests.evaluating import splits
from tests.examples import TINY_CORPUS


@pytest.fixture
def add(write):
    def add(name="mine"):
        file = write(TINY_CORPUS)
        adding.add_corpus(name, {"train": file, "test": file}, ReadOptions())
        return adding.corpus_folder(name)

    return add


def start(corpus, name):
    options = Options("perceptron", epochs=1000)
    jobs.start(name, jobs.Request("model", str(corpus), corpus.name, options, Scale()))


def train(corpus, name):
    hpner.train(corpus, "perceptron", epochs=1, out=locations.home() / "models" / name)


def corpus_of(name):
    return catalog.at_hand().taggers[name].model.corpus


def test_nothing_of_a_removed_corpus_belongs_to_the_next_of_its_name(add, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", lambda _: None)
    for corpus in (add("other"), add("mine")):
        start(corpus, f"{corpus.name}-job")
        train(corpus, f"{corpus.name}-model")
    test = splits(corpus)["test"]
    adding.add_predictions("theirs", "mine", test, test.gold)
    adding.remove(corpus)
    add("mine")
    assert list(jobs.listed()[0]) == ["other-job"]
    assert corpus_of("mine-model") == corpus_of("theirs") == "mine (removed)"
    assert corpus_of("other-model") == "other"

    adding.remove(adding.removable()["predictions"]["theirs"])
    adding.add_predictions("theirs", "mine", test, test.gold)
    train(corpus, "again")
    assert corpus_of("theirs") == corpus_of("again") == "mine"


def test_a_corpus_that_was_deleted_by_hand_leaves_nothing_to_the_next(add, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", lambda _: None)
    corpus = add()
    start(corpus, "old")
    train(corpus, "old")
    shutil.rmtree(corpus)
    add()
    assert not jobs.listed()[0] and corpus_of("old") == "mine (removed)"


def test_a_running_job_starts_once_and_ends_with_its_corpus(add):
    corpus = add()
    start(corpus, "first")
    start(corpus, "first")
    start(corpus, "second")
    assert [job.status.state for job in jobs.listed()[0].values()] == ["running"]
    adding.remove(corpus)
    assert not jobs.listed()[0] and not catalog.users_models()
