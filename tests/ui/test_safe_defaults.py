"""What Export, Review and Trade-off do unasked, where the wrong default would mislead."""

import re
from pathlib import Path

import pytest

import hpner
from hpner.system import locations
from hpner.workspace import jobs, reviews
from tests.correcting import correct, shown
from tests.ui.driver import choice, opened, press

SAMPLE = locations.SAMPLE_CORPUS


def test_where_only_the_tuning_text_can_choose_the_model_the_promise_pays_for_that(write):
    test = write((SAMPLE / "test.conll").read_bytes(), "workspace/corpora/mine/test.conll")
    query = {"model": ["crf", "ssvm"], "export": "crf", "promise": "LOC", "precision": "88"}

    def shown_for(corpus):
        app = opened("export", corpus=corpus, **query)
        threshold = re.search(r"threshold\D+([\d.]*\d)", app.success[0].value)[1]
        return float(threshold), any("among 2 models" in said.value for said in app.caption)

    def tuned(confidence):
        return hpner.tune("crf", test, {"LOC": 0.88}, confidence=confidence)["thresholds"]["LOC"]

    assert tuned(0.95) > tuned(0.9)
    assert shown_for("mine") == (tuned(0.95), True)
    assert shown_for("sample") == (tuned(0.9), False)


def test_review_has_the_box_that_a_refusal_names():
    nested = Path(__file__).parents[1] / "corpus/formats/cases/tools/comment_ends_like_a_tag_a.tsv"
    app = opened("review", review_path=str(nested), review_type="LOC")
    assert "Overlaps" in press(app, "start the review").error[0].value
    choice(app, "Overlaps").select("keep").run()
    assert not press(app, "start the review").error and reviews.listed()


@pytest.mark.parametrize(("switch", "used"), [("1", 1), ("0", 0)])
def test_a_fine_tune_trains_on_the_labels_that_are_in_use(monkeypatch, switch, used):
    monkeypatch.setattr(jobs, "_spawn", lambda _: None)
    correct(shown(SAMPLE, "train"), 0, None, (0, 0, "ORG"))
    app = opened(model="ssvm", target="ORG", cost="3", corrected=switch)
    press(app, "Fine-tune at these costs")
    [job] = jobs.listed()[0].values()
    assert len(job.request.corrections) == used
