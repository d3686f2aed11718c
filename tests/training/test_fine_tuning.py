import re

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import hpner
from hpner.corpus.splits import Corpus
from hpner.networks.config import TunedConfig
from hpner.networks.neural.pretrained import pretrained_backbone
from hpner.networks.storage.card import read_card
from hpner.system import locations
from hpner.text.passages import WINDOW_TOKENS, passage_numbers, window_numbers
from hpner.text.sentences import Sentence
from hpner.training import duration, ensembles
from hpner.training.options import BEST_MEMBERS, Options
from hpner.training.request import Request, Watcher
from hpner.training.runs import Run
from hpner.training.train import train
from tests.classifiers import save_classifier, transformers
from tests.cli.runner import run
from tests.examples import TINY_CORPUS


@pytest.fixture(scope="module")
def backbone(tmp_path_factory):
    folder = save_classifier(tmp_path_factory.mktemp("backbone"), kind="BertModel")
    sizes = {"num_hidden_layers": 3, "hidden_size": 32, "initializer_range": 0.1}
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        model = transformers.BertModel(transformers.BertConfig.from_pretrained(folder, **sizes))
    model.save_pretrained(folder)
    return folder


def f1(tagger, file):
    gold = hpner.read(file)
    return hpner.score(gold, tagger.tag(gold))["overall"]["f1"]


@given(st.lists(st.tuples(st.integers(1, 200), st.sampled_from([None, 0, 1])), min_size=1))
def test_windows_are_runs_of_sentences_of_one_passage_and_of_a_bounded_size(shapes):
    text = [Sentence(("w",) * length, document=document) for length, document in shapes]
    lengths, passages = np.array([length for length, _ in shapes]), passage_numbers(text)
    for generator in (None, np.random.default_rng(0)):
        windows = window_numbers(text, generator)
        assert windows[0] == 0 and set(np.diff(windows)) <= {0, 1}
        assert (np.diff(windows) >= np.diff(passages)).all()
        assert np.bincount(windows, lengths).max() <= 1.5 * WINDOW_TOKENS + lengths.max()


def test_a_short_document_is_one_window_and_training_moves_the_cuts():
    text = [Sentence(("w",) * 10, document=0)] * 60
    assert not window_numbers(text[:20]).any()
    assert np.bincount(window_numbers(text)).tolist() == [15] * 4
    generator = np.random.default_rng(0)
    assert len({window_numbers(text, generator).tobytes() for _ in range(5)}) > 2


def test_fine_tuning_learns_with_the_lowest_layers_fixed_and_caches_nothing(
    backbone, write, tmp_path
):
    file = write(TINY_CORPUS)
    trained = hpner.train(file, backbone=backbone, fine_tune=True, out=tmp_path / "out")
    tagger = hpner.load(tmp_path / "out")
    before = pretrained_backbone(str(backbone)).weights
    after = tagger.model.trained.network.vectors.weights
    changed = {name for name in before if not torch.equal(before[name], after[name])}
    assert {name.split(".")[2] for name in changed} == {"1", "2"}
    assert f1(tagger, file) == 1 and tagger.abilities.why_no_costs is None
    assert tagger.tag(hpner.read(file)) == trained.tag(hpner.read(file))
    assert not list(locations.home().glob("cache/*"))


def test_a_stopped_fine_tune_reaches_the_same_weights(backbone, write, tmp_path):
    corpus = Corpus.open(write(f"-DOCSTART- O\n\n{TINY_CORPUS}" * 3))
    options = Options("semi-crf", 2, device="cpu", backbone=str(backbone), fine_tune=True)

    def stop(_):
        raise KeyboardInterrupt

    whole = train(Request("model", corpus, options, tmp_path / "whole"))
    with pytest.raises(KeyboardInterrupt):
        train(Request("model", corpus, options, tmp_path / "stopped"), Watcher(finished_epoch=stop))
    assert train(Request("model", corpus, options, tmp_path / "stopped")) == whole


@pytest.mark.parametrize(("fine_tune", "is_trained"), [(None, True), (False, False)])
def test_a_model_that_starts_from_a_student_trains_its_encoder(write, fine_tune, is_trained):
    file = write(TINY_CORPUS)
    tagger = hpner.train(file, init="distilled", epochs=6, fine_tune=fine_tune)
    shipped = read_card(locations.SHIPPED_CHECKPOINTS / "distilled")
    assert (tagger.model.card.vectors != shipped.vectors) == is_trained
    assert tagger.types == ("FIRM", "PER") and not tagger.abilities.is_slow
    assert f1(tagger, file) == 1


def test_a_frozen_models_backbone_can_be_fine_tuned_afterwards(backbone, write, tmp_path):
    file = write(TINY_CORPUS)
    hpner.train(file, backbone=backbone, epochs=1, out=tmp_path / "frozen")
    tagger = hpner.train(file, init=tmp_path / "frozen", fine_tune=True, epochs=1)
    assert isinstance(tagger.model.card.network.encoder, TunedConfig)


@pytest.mark.parametrize(
    ("fine_tune", "most_tokens", "device", "has_member"),
    [
        (None, 1000, "cpu", True),
        (None, 10, "cpu", False),
        (None, 10, "cuda", True),
        (True, 10, "cpu", True),
        (False, 1000, "cuda", False),
    ],
)
def test_the_best_recipe_adds_a_fine_tuned_member_where_that_is_quick_or_asked_for(
    backbone, write, monkeypatch, fine_tune, most_tokens, device, has_member
):
    monkeypatch.setattr(ensembles, "MOST_TOKENS_TUNED_ON_A_CPU", most_tokens)
    monkeypatch.setattr(ensembles, "choose_device", lambda _: torch.device(device))
    options = Options("semi-crf", backbone=str(backbone), fine_tune=fine_tune)
    runs, weights = ensembles._best_members(Run.prepare(Corpus.open(write(TINY_CORPUS)), options))
    assert [run.fine_tunes for run in runs] == [False] * BEST_MEMBERS + [True] * has_member
    assert weights == ((1, 1, 1, 3) if has_member else ())


@pytest.mark.parametrize(("fine_tune", "is_trained"), [(None, True), (False, False)])
def test_the_best_recipe_leaves_a_students_encoder_alone_when_told_to(write, fine_tune, is_trained):
    options = Options("semi-crf", init="distilled", fine_tune=fine_tune)
    runs, _ = ensembles._best_members(Run.prepare(Corpus.open(write(TINY_CORPUS)), options))
    assert [run.fine_tunes for run in runs] == [is_trained] * BEST_MEMBERS


def test_the_time_is_said_before_the_first_epoch(backbone, write, tmp_path):
    options = ["--backbone", backbone, "--epochs", "1", "--out", tmp_path / "out"]
    said = run("train", write(TINY_CORPUS), *options).err
    assert re.findall("This will take|Epoch 1/1", said) == ["This will take", *["Epoch 1/1"] * 4]
    assert len(list((tmp_path / "out").rglob("vectors-*"))) == 2


def test_the_estimate_counts_every_epoch_and_only_the_reading_that_is_left(
    backbone, write, monkeypatch
):
    monkeypatch.setattr(duration, "_seconds", lambda work: (work(), 1.0)[1])
    file = write(TINY_CORPUS)
    frozen = Run.prepare(Corpus.open(file), Options("crf", 5, backbone=str(backbone)))
    train_tokens, dev_tokens = map(duration._tokens, (frozen.data.train, frozen.data.dev))
    dev_share = dev_tokens / train_tokens  # the trial takes all of so small a corpus
    assert duration.estimate(frozen) == pytest.approx((1 + dev_share, 5))
    tuned = frozen.with_options(fine_tune=True)
    assert duration.estimate(tuned) == pytest.approx((0, 5 + 6 * dev_share))
    hpner.train(file, "crf", backbone=backbone, epochs=1)
    assert duration.estimate(frozen) == pytest.approx((0, 5))


@pytest.mark.parametrize(
    ("seconds", "words"), [(20, "a minute or two"), (1500, "25 minutes"), (9000, "2.5 hours")]
)
def test_a_duration_is_worded_in_a_fitting_unit(seconds, words):
    assert words in duration.worded(seconds)
