import pytest

import hpner
from hpner.models import catalog
from hpner.system import locations
from tests.classifiers import save_classifier


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_listed_model_keeps_its_renames_beside_the_folder_that_it_came_from(tmp_path):
    save_classifier(tmp_path / "bert")
    catalog.locate("bert", {"ORG": "FIRM"}).save(locations.home() / "models/bert")
    assert catalog.locate("bert").types == ("FIRM", "PER")
    assert catalog.locate("./bert").types == ("ORG", "PER")


def test_a_classifiers_folder_wins_over_a_checkpoints_name(tmp_path):
    save_classifier(tmp_path / "crf")
    assert catalog.locate("crf").types == ("ORG", "PER")


def test_another_programs_predictions_json_hides_no_model(write, tmp_path):
    save_classifier(tmp_path / "bert")
    for folder in ("bert", "crf", "workspace/models/notes"):
        write("[]", f"{folder}/predictions.json")
    assert hpner.load("bert").types == ("ORG", "PER")
    assert hpner.load("crf").types == ("LOC", "MISC", "ORG", "PER")
    assert catalog.at_hand().faults == []
