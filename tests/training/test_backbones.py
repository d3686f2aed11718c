import shutil
from collections import namedtuple
from dataclasses import replace

import pytest
import torch

import hpner
from hpner.networks.config import NEURAL_MODELS
from hpner.networks.neural import vector_cache
from hpner.networks.neural.backbone import Backbone
from hpner.networks.neural.pretrained import pretrained_backbone
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.text.passages import PASSAGE_TOKENS, alone, chunks, passages
from hpner.text.sentences import Sentence
from hpner.training import duration
from tests.classifiers import save_classifier
from tests.cli.runner import run
from tests.examples import TINY_CORPUS

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def backbone(tmp_path_factory):
    return save_classifier(tmp_path_factory.mktemp("backbone"), kind="BertForMaskedLM")


def f1(tagger, file):
    gold = hpner.read(file)
    return hpner.score(gold, tagger.tag(gold))["overall"]["f1"]


@pytest.mark.parametrize("model", NEURAL_MODELS)
def test_every_model_learns_on_a_backbone_and_outlives_it(model, backbone, write, tmp_path):
    file, copy = write(TINY_CORPUS), shutil.copytree(backbone, tmp_path / "backbone")
    trained = hpner.train(file, model, backbone=copy, epochs=15, out=tmp_path / "out")
    shutil.rmtree(copy)
    loaded = hpner.load(tmp_path / "out")
    assert f1(loaded, file) == 1
    assert loaded.tag(hpner.read(file)) == trained.tag(hpner.read(file))


def test_a_second_run_reads_nothing_again_and_tagging_caches_nothing(backbone, write, monkeypatch):
    file, read = write(TINY_CORPUS), []
    tagger = hpner.train(file, backbone=backbone, epochs=1)
    cached = set(locations.home().glob("cache/*"))
    tagger.tag(["Private words."])
    plain = Backbone.read
    monkeypatch.setattr(duration, "estimate", lambda _: (0, 0))  # it times a sample
    monkeypatch.setattr(Backbone, "read", lambda *a: read.extend(a[2]) or plain(*a))
    hpner.train(file, "crf", backbone=backbone, epochs=1, seed=1)
    assert read == [["a"]]  # the check that it runs
    assert cached and cached == set(locations.home().glob("cache/*"))


def test_a_word_is_read_with_its_own_document_and_no_other(backbone):
    read = pretrained_backbone(str(backbone)).frozen
    first, second = Sentence(("Ilse", "won"), document=0), Sentence(("She", "left"), document=0)
    alone = read([first], CPU)
    assert (read([first, second], CPU)[:2] - alone).abs().max() > 0.2
    torch.testing.assert_close(
        read([first, replace(second, document=1)], CPU)[:2], alone, rtol=0, atol=0.1
    )


def test_a_sentence_longer_than_the_window_has_a_vector_for_each_word(backbone):
    words = ("Ilse", "x" * 90, "\u200b") * 60
    vectors = pretrained_backbone(str(backbone)).frozen([Sentence(words)], CPU)
    assert vectors.shape == (180, 16) and vectors.abs().sum(dim=1).min() > 1


def test_passages_stay_within_a_document_and_chunks_hold_whole_passages():
    words = ("a",) * (PASSAGE_TOKENS // 2)
    text = [Sentence(words, document=n) for n in (None, None, 0, 0, 0, 1) * 7]
    assert [len(passage) for passage in passages(text)] == [1, 1, 2, 1, 1] * 7
    assert [p for chunk in chunks(text) for p in passages(chunk)] == list(passages(text))
    assert len(list(chunks(text))) > 1


@pytest.mark.parametrize(
    ("library", "probe", "place"),
    [("shutil", "disk_usage", "on the disk"), ("psutil", "virtual_memory", "in memory")],
)
def test_vectors_that_would_not_fit_are_refused_before_any_is_made(
    backbone, write, monkeypatch, library, probe, place
):
    scarce = namedtuple("Room", "free available")(1000, 1000)
    monkeypatch.setattr(getattr(vector_cache, library), probe, lambda *_: scarce)
    with pytest.raises(InputError, match=rf"would take .* GB {place}.*--fine-tune"):
        hpner.train(write(TINY_CORPUS), backbone=backbone, device="cpu")
    assert not list(locations.home().glob("cache/*"))


def test_a_backbone_that_cannot_be_had_is_refused_before_training(write, tmp_path):
    result = run("train", write(TINY_CORPUS), "--backbone", "no/such/one", "--out", tmp_path / "o")
    assert "no Hugging Face model of this name could be fetched" in result.err
    assert "Epoch" not in result.err and not (tmp_path / "o").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": "feature-crf", "backbone": "x"}, "takes no backbone"),
        ({"fine_tune": True}, "name one with --backbone"),
        ({"fine_tune": True, "init": "crf"}, "the --init model has none"),
        ({"backbone": "x", "vectors": "y"}, "drop --vectors"),
    ],
)
def test_options_that_do_not_go_together_are_refused(write, options, cause):
    with pytest.raises(InputError, match=cause):
        hpner.train(write(TINY_CORPUS), **options)


@pytest.mark.parametrize("mark", ["", "-DOCSTART- O\n\n"])
def test_a_model_reads_context_only_if_it_was_trained_with_some(backbone, write, mark):
    tagger = hpner.train(write(mark + TINY_CORPUS), "crf", backbone=backbone, epochs=8)
    document = hpner.read(write(f"-DOCSTART- O\n\n{TINY_CORPUS}"))[:3]
    together, apart = (
        [span["score"] for record in tagger.tag(text) for span in record["spans"]]
        for text in (document, alone(document))
    )
    assert together and (together == apart) == (not mark)


def test_a_bootstrap_cannot_fine_tune_the_backbone_that_it_shares(backbone, write, tmp_path):
    options = ["--model", "crf", "--bootstrap", "--backbone", backbone, "--fine-tune"]
    result = run("sweep", write(TINY_CORPUS), *options, "--out", tmp_path / "out")
    assert "cannot be fine-tuned" in result.err
