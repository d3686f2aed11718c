import json
import shutil

import pytest

import hpner
from hpner.corpus.splits import Corpus
from hpner.decoding.decodes import FixedMentions
from hpner.decoding.pool import Pooling
from hpner.models import catalog
from hpner.models.kinds.ensemble import Ensemble
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.system import locations
from hpner.text.sentences import Sentence
from hpner.training.options import BEST_MEMBERS, options_for
from hpner.training.request import Request, Watcher
from hpner.training.scoring import fit_pooling
from hpner.training.train import train
from tests.classifiers import save_classifier
from tests.cli.runner import run
from tests.evaluating import evaluate, splits
from tests.examples import TINY_CORPUS, table

SAMPLE = locations.SAMPLE_CORPUS


def spans(records):
    return [
        [(s["token_start"], s["token_end"], s["label"], s["score"]) for s in r["spans"]]
        for r in records
    ]


def test_an_ensemble_of_any_models_is_the_same_in_the_app_and_when_exported(tmp_path, sample_dev):
    hub, features = save_classifier(tmp_path / "hub"), tmp_path / "features"
    hpner.train(SAMPLE, "feature-crf", epochs=2, out=features)
    out = locations.home() / "models/mixed"
    printed = run("ensemble", "crf", "semi-ssvm", hub, features, "--corpus", SAMPLE, "--out", out)
    assert json.loads(printed.out)["members"] == 4
    shutil.rmtree(hub), shutil.rmtree(features)

    model, dev = catalog.at_hand().taggers["mixed"], splits(SAMPLE)["dev"]
    shown = evaluate("mixed", model, dev, Settings()).decoded.mentions.onto(sample_dev)
    expected = [[(m.first, m.last, m.type, m.score) for m in s.mentions] for s in shown]
    assert spans(hpner.load("mixed").tag(sample_dev)) == expected
    assert hpner.score(sample_dev, shown)["overall"]["f1"] > 0.7

    tuned = hpner.tune("mixed", SAMPLE / "test.conll", 0.6, type="PER", out=tmp_path / "export")
    least = tuned["thresholds"]["PER"]
    kept = [[m for m in each if m[2] != "PER" or m[3] >= least] for each in expected]
    assert spans(hpner.load(tmp_path / "export").tag(sample_dev)) == kept
    assert tuned["data"]["trained_on"] is None  # the Hugging Face member keeps no record
    assert "takes none" in run("tag", "mixed", SAMPLE / "dev.conll", "--cost", "ORG=3").err


def test_an_ensemble_takes_costs_if_all_its_members_do(tmp_path, sample_dev):
    run("ensemble", "ssvm", "semi-ssvm", "--out", tmp_path / "both")
    tagger = hpner.load(tmp_path / "both")
    found = [tagger.tag(sample_dev, cost={"ORG": cost}, other_cost=0.01) for cost in (1, 8)]
    loose, strict = (sum(m[2] == "ORG" for row in spans(each) for m in row) for each in found)
    assert strict < loose


def test_an_ensemble_replaces_only_another_and_only_when_asked(tmp_path, write):
    out = tmp_path / "out"
    run("ensemble", "crf", "--out", out)
    assert "--overwrite" in run("ensemble", "ssvm", "--out", out).err
    assert json.loads(run("ensemble", out, "ssvm", "--out", out, "--overwrite").out)["members"] == 2
    notes = write("mine", "out/.notes")
    assert ".notes" in run("ensemble", "ssvm", "--out", out, "--overwrite").err
    assert notes.exists()


def test_the_best_recipe_goes_on_after_a_stop_and_keeps_one_backbone(write, tmp_path):
    backbone, file = save_classifier(tmp_path / "bert", kind="BertModel"), write(TINY_CORPUS)
    corpus, out, started = Corpus.open(file), tmp_path / "best", []
    options = options_for("best", backbone=str(backbone), epochs=15, fine_tune=False)
    request = Request("best", corpus, options, out)

    def stop_at_the_second(*_):
        started.append(1)
        if len(started) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(request, Watcher(stop_at_the_second))
    result = run(
        "train", file, "--backbone", backbone, "--epochs", 15, "--no-fine-tune", "--out", out
    )
    assert result.err.count("Epoch 1/") == BEST_MEMBERS - 1
    assert len(list(out.rglob("vectors-*"))) == 1
    gold = hpner.read(file)
    assert hpner.score(gold, hpner.load(out).tag(gold))["overall"]["f1"] == 1


def test_tuning_on_the_text_that_fitted_an_ensemble_warns(tmp_path):
    run("ensemble", "crf", "--corpus", SAMPLE, "--out", tmp_path / "out")
    with pytest.warns(UserWarning, match="dev text"):
        hpner.tune(tmp_path / "out", SAMPLE / "dev.conll", 0.6, type="PER")


def test_the_best_recipe_keeps_its_folder_and_may_replace_a_checkpoint(write, tmp_path):
    backbone, out = save_classifier(tmp_path / "bert", kind="BertModel"), tmp_path / "out"
    file, best = write(TINY_CORPUS), {"model": "best", "backbone": backbone, "epochs": 1}
    out.mkdir()
    inode = out.stat().st_ino
    hpner.train(file, **best, out=out)
    assert out.stat().st_ino == inode
    assert {path.name for path in out.iterdir()} == {"ensemble.json", "members"}
    assert "members/1" in run("train", file, "--init", out, "--out", tmp_path / "new").err
    hpner.train(file, "perceptron", epochs=1, out=tmp_path / "old")
    assert "--overwrite" in run("ensemble", "crf", "--out", tmp_path / "old").err
    assert run("ensemble", "crf", "--out", tmp_path / "old", "--overwrite").status == 0


@pytest.mark.parametrize(("doubted_is_right", "floor"), [(True, 0.2), (False, 0.4)])
def test_dev_chooses_the_floor(doubted_is_right, floor):
    text, found = [Sentence(("w",) * 20)], table((0, 0, "A", 0.9), (5, 5, "A", 0.25))
    gold = found if doubted_is_right else table((0, 0, "A"))
    assert fit_pooling([FixedMentions(found, "A")], text, gold, ()).least_score == floor


def test_an_ensemble_keeps_its_floor_and_weights_and_one_of_version_1_has_the_old(tmp_path):
    members = [catalog.locate(name).model for name in ("crf", "ssvm")]
    made, card = Ensemble(members, Pooling(1.0, 0.1, (3.0, 1.0))), tmp_path / "e/ensemble.json"
    Tagger("", made).save(card.parent)
    assert Ensemble.open(card.parent).pooling == made.pooling
    stored = json.loads(card.read_text())
    for damage in ({"floor": 2}, {"weights": [1]}, {"weights": [1, 0]}):
        card.write_text(json.dumps(stored | damage))
        with pytest.raises(hpner.InputError, match="cannot be read"):
            Ensemble.open(card.parent)
    del stored["floor"], stored["weights"]
    card.write_text(json.dumps(stored | {"format": 1}))
    old = Ensemble.open(card.parent)
    assert old.pooling == Pooling(1.0, 0.4) and old != made
