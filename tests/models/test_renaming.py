import json

import pytest

import hpner
from hpner.models import catalog
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.text.mention_table import MentionTable
from tests.classifiers import save_classifier
from tests.cli.runner import run
from tests.ui.driver import opened, press

RENAMES = {"ORG": "firm", "MISC": None}


def spans(records, renames=None):
    names = renames or {}
    mapped = (s | {"label": names.get(s["label"], s["label"])} for r in records for s in r["spans"])
    return [span for span in mapped if span["label"]]


@pytest.mark.parametrize(
    "settings", [{}, {"o_bias": 2.0}, {"cost": 6}, {"threshold": 0.9}], ids=str
)
def test_a_renamed_checkpoint_takes_every_setting_under_its_new_names(settings, sample_dev):
    def given(type_):
        return {
            key: value if key == "o_bias" else {type_: value} for key, value in settings.items()
        }

    expected = spans(hpner.load("ssvm").tag(sample_dev, **given("ORG")), RENAMES)
    assert spans(hpner.load("ssvm", types=RENAMES).tag(sample_dev, **given("firm"))) == expected


def test_two_types_can_swap_names(sample_dev):
    swap = {"ORG": "LOC", "LOC": "ORG"}
    expected = spans(hpner.load("crf").tag(sample_dev), swap)
    assert spans(hpner.load("crf", types=swap).tag(sample_dev)) == expected


def test_merged_types_add_up_their_scores_and_take_no_costs(sample_dev):
    merged = hpner.load("ssvm", types={"LOC": "X", "ORG": "X", "PER": None})
    decoder = hpner.load("ssvm").model.read(sample_dev)
    places = decoder.mentions().where(decoder.mentions().type == "LOC")
    parts = [decoder.scores_of(places.renamed({"LOC": t}), None, 0.0) for t in ("LOC", "ORG")]
    scores = merged.model.read(sample_dev).scores_of(places.renamed({"LOC": "X"}), None, 0.0)
    assert scores == pytest.approx((parts[0] + parts[1]).clip(max=1))
    with pytest.raises(InputError, match="types are merged"):
        merged.tag("Oslo", cost={"X": 2})


def test_an_export_keeps_the_names_and_what_its_model_was_trained_on(write, tmp_path, sample_dev):
    gold = (locations.SAMPLE_CORPUS / "test.conll").read_text("utf-8").replace("-PER", "-person")
    out, wanted = tmp_path / "out", ["--precision", "person=0.6", "--map", "PER=person,MISC="]
    tuned = json.loads(run("tune", "crf", write(gold), *wanted, "--out", out).out)
    assert tuned["data"]["trained_on"] == 0
    plain = hpner.load("crf").tag(sample_dev, threshold={"PER": tuned["thresholds"]["person"]})
    assert spans(hpner.load(out).tag(sample_dev)) == spans(plain, {"PER": "person", "MISC": None})
    assert "promise is for its own types" in run("tag", out, write(gold), "--map", "ORG=").err
    assert not run("tune", "ssvm", write(gold), *wanted, "--out", out, "--overwrite").status


def test_a_misspelt_type_and_leaving_all_out_are_refused():
    with pytest.raises(InputError, match="unknown type 'PERSON'"):
        catalog.locate("crf", {"PERSON": "PERSON"})
    with pytest.raises(InputError, match="every type"):
        catalog.locate("crf", dict.fromkeys(["LOC", "MISC", "ORG", "PER"]))


def test_a_listed_model_is_renamed_again_by_its_present_names(tmp_path):
    for name, source in {"ours": "crf", "theirs": save_classifier(tmp_path / "bert")}.items():
        catalog.locate(source, {"ORG": "firm"}).save(locations.home() / "models" / name)
        types = catalog.locate(name, {"firm": "company"}).types
        assert "company" in types and "firm" not in types
    assert set(catalog.users_models()) == {"ours", "theirs"}  # and not the model inside ours


def test_the_data_page_adds_a_shipped_model_under_a_corpuss_names(write):
    file = write("Anna B-person\nBerg I-person\nleft O\nOslo B-place\n", "workspace/corpora/mine")
    app = opened("data", corpus="mine")
    app.segmented_control[0].set_value("Rename types").run()
    next(box for box in app.selectbox if box.label == "Model").set_value("crf").run()
    assert not press(app, "Add this copy").error
    model, gold = hpner.load("crf-mine").model, hpner.read(file)
    assert (model.corpus, model.is_trained_on_corpus) == ("mine", False)
    assert (model.read(gold).mentions().rows_among(MentionTable.of(gold)) == [0, 1]).all()
