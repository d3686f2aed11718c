"""A package of any kind of model tags as that model does."""

import json
import re

import pytest

import hpner
from hpner.models import catalog, registry
from hpner.models.kinds.ensemble import Ensemble
from hpner.models.model import Loading
from hpner.models.packages.building import build
from hpner.models.packages.check_text import CheckText
from hpner.models.tagger import Tagger
from hpner.networks import onnx_tracing
from hpner.system.errors import InputError
from tests.classifiers import save_classifier
from tests.store.make_examples import in_32_bits
from tests.torch_networks import load_on_torch
from tests.wheels import TINY_MODELS, imported

TEXTS = [
    "Quenby hired Zoë. Zoë left Zorblat Works.\r\n\r\n😀 Zorblat Works hired \u200b Quenby",
    "",
    "Zoë left Quenby and " * 40,  # more than the tiny backbone's window
    ["Zoë", "\u200b", "left", "Zorblat", "Works"],
]
CHECKED = CheckText("a test", TEXTS[:1])


def assert_same(found, expected):
    assert sum(len(record["spans"]) for record in expected) > 0
    for ours, theirs in zip(found, expected, strict=True):
        spans = [pytest.approx(span, abs=2e-3) for span in theirs["spans"]]
        assert ours == theirs | {"spans": spans}


@pytest.mark.parametrize(
    "model",
    [
        "my-semi-crf", "my-semi-ssvm", "exported", "renamed", "on-a-backbone", "fine-tuned",
        "my-feature-crf", "votes", "pool", "vote", "names",
    ],
)  # fmt: skip
def test_a_package_tags_as_its_model_does_at_any_settings(model, tmp_path, monkeypatch):
    load_on_torch(monkeypatch)
    name = "kind_" + re.sub(r"\W", "_", model)
    with in_32_bits():
        tagger = hpner.load(TINY_MODELS / model, "cpu")
        packaged = imported(build(tagger, name, tmp_path, text=CHECKED).wheel, tmp_path).load()
        settings = [{}]
        if tagger.abilities.takes_o_bias and not tagger.point:
            settings.append({"o_bias": -2.0})
        if not tagger.why_no_costs:
            settings.append({"cost": {"PER": 4}, "other_cost": 0.1, "missed_cost": 1})
        for each in settings:
            assert_same(packaged.tag(TEXTS, **each), tagger.tag(TEXTS, **each))
    assert packaged.types == tagger.types


def test_a_classifier_keeps_its_renamed_types_and_not_its_folder(tmp_path):
    folder = save_classifier(tmp_path / "private-folder")
    tagger = hpner.load(folder, "cpu", types={"PER": "PERSON", "ORG": None})
    (tmp_path / "saved").mkdir()
    tagger.model.save_portable(tmp_path / "saved", tmp_path / "saved")
    portable = registry.open_model(tmp_path / "saved").load(Loading())
    assert portable.abilities.types == ("PERSON",)
    assert_same(Tagger("saved", portable).tag(TEXTS), tagger.tag(TEXTS))
    assert not any(b"private-folder" in path.read_bytes() for path in tmp_path.glob("saved/*"))


def test_an_ensembles_members_share_one_backbone_and_keep_no_record_of_text(tmp_path):
    member = catalog.locate(TINY_MODELS / "on-a-backbone").model
    Ensemble([member, member], dev=[123456789]).save_portable(tmp_path, tmp_path)
    assert len(list(tmp_path.rglob("transformer-*"))) == 1
    assert json.loads((tmp_path / "ensemble.json").read_text())["dev"] == []
    assert member.seen and registry.open_model(tmp_path).seen is None


def test_other_kinds_are_refused_with_the_reason_and_so_is_what_holds_one(tmp_path):
    pipeline = catalog.locate(TINY_MODELS / "pipeline")
    names = catalog.locate(TINY_MODELS / "names").model
    predictions = registry.open_part(TINY_MODELS.parent / "predictions/theirs")
    for model, reason in [
        (pipeline.model, "it is a spaCy pipeline"),
        (predictions, "it holds predictions"),
        (Ensemble([names, predictions], by_vote=True), "member 2 .* it holds predictions"),
    ]:
        with pytest.raises(InputError, match=f"mine cannot be packaged: .*{reason}"):
            build(Tagger("mine", model), "refused", tmp_path / "dist")
    assert not (tmp_path / "dist").exists()


def test_a_feature_model_that_needs_a_column_or_could_give_away_its_text_is_refused(
    write, tmp_path
):
    corpus = write("Ilse NNP B-NP B-PER\nleft VBD B-VP O\n\nOslo NNP B-NP B-LOC\n. . O O\n\n" * 12)
    tagger = hpner.train(corpus, "feature-crf", templates=write("pos[0]\n", "t.txt"), epochs=1)
    with pytest.raises(InputError, match="need a part-of-speech column"):
        build(tagger, "refused", tmp_path / "dist")
    old = catalog.locate(TINY_MODELS.parents[1] / "1/models/my-feature-crf")
    with pytest.raises(InputError, match="can give away its training text"):
        build(old, "refused", tmp_path / "dist")


def test_a_transformer_that_is_too_large_for_onnx_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(onnx_tracing, "MOST_WEIGHTS", 100)
    with pytest.raises(InputError, match="a package takes up to"):
        build(catalog.locate(save_classifier(tmp_path / "large")), "refused", tmp_path / "dist")
