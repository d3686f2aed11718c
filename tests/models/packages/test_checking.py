"""What the check lets pass, and that a package which fails it is not written."""

import shutil
from dataclasses import replace

import pytest

import hpner
from hpner.models import catalog
from hpner.models.kinds.checkpoint import Checkpoint
from hpner.models.packages import checking, source
from hpner.models.packages.building import build
from hpner.models.packages.check_text import CheckText, usual_text
from hpner.system import locations
from hpner.system.errors import InputError
from tests.wheels import TINY_MODELS

TEXT = CheckText("a test", ["Quenby hired Zoë. Zoë left Zorblat Works."] * 20)


def test_a_package_with_other_weights_is_not_written(monkeypatch, tmp_path):
    other = catalog.locate(TINY_MODELS / "my-perceptron").model
    save = Checkpoint.save_portable
    monkeypatch.setattr(Checkpoint, "save_portable", lambda _, *folders: save(other, *folders))
    with pytest.raises(
        InputError, match=r"differs from its model on \d+ of \d+ mentions in a test"
    ):
        build(catalog.locate(TINY_MODELS / "my-crf"), "wrong", tmp_path / "dist", text=TEXT)
    assert not (tmp_path / "dist").exists()


def test_a_package_that_leans_on_hpner_itself_is_not_written(monkeypatch, tmp_path):
    copied_name = source.copied_name

    def left_alone(module, package):
        return module if module == "hpner" else copied_name(module, package)

    monkeypatch.setattr(source, "copied_name", left_alone)
    with pytest.raises(InputError, match=r"failed when it was tried .*hpner.* nothing is written"):
        build(catalog.locate(TINY_MODELS / "names"), "leaning", tmp_path / "dist", text=TEXT)
    assert not (tmp_path / "dist").exists()


def test_rounding_passes_but_a_few_wrong_mentions_of_a_promised_type_do_not(monkeypatch):
    tagger = catalog.locate(TINY_MODELS / "exported")
    threshold = tagger.settings.thresholds["FIRM"]

    def spans(type_, scores, start=0):
        places = enumerate(scores, start)
        return [{"start": n, "end": n + 1, "label": type_, "score": score} for n, score in places]

    expected = spans("PER", [0.9] * 2000) + spans("FIRM", [1.0] * 50)
    monkeypatch.setattr(type(tagger), "tag", lambda *_: [{"spans": expected}])

    def same_with(found):
        monkeypatch.setattr(checking, "_tagged_by", lambda *_: [found])
        return checking.check(None, tagger, TEXT).same

    assert same_with(expected + spans("FIRM", [threshold + 1e-4] * 5, 100)) == 2050
    assert same_with(expected[5:]) == 2045
    with pytest.raises(InputError, match="on 2 of 52 mentions of FIRM"):
        same_with(expected + spans("FIRM", [threshold + 0.2] * 2, 100))
    with pytest.raises(InputError, match="on 5 of 50 mentions of FIRM"):
        same_with(expected[:-5])
    with pytest.raises(InputError, match="on 2,000 of 2,050 mentions in"):
        same_with(spans("PER", [0.7] * 2000) + expected[2000:])


def test_the_tuning_text_is_taken_if_it_is_at_hand_and_otherwise_the_sample(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    export = catalog.locate(TINY_MODELS / "exported")
    shutil.copy(locations.SAMPLE_CORPUS / "dev.conll", "test.txt")  # another text of its name
    assert usual_text(export).name == "hpner's sample"

    corpus = shutil.copytree(TINY_MODELS.parent / "corpora/tiny", locations.home() / "corpora/tiny")
    assert len(hpner.read(corpus / "test.txt")) == 24
    evidence = replace(export.point.evidence, name="tiny test")
    for tagger in (export, replace(export, point=replace(export.point, evidence=evidence))):
        name, texts = usual_text(tagger)
        assert name == tagger.point.evidence.name and texts[0].startswith("Zorblat Works hired Zoë")


def test_the_tuning_text_is_found_in_a_folder_that_the_app_does_not_list(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(TINY_MODELS.parent / "corpora/tiny", "labelled")
    assert usual_text(catalog.locate(TINY_MODELS / "exported")).name == "test.txt"
