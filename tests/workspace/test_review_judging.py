import json
from pathlib import Path

import pandas as pd
import pytest

import hpner
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.text.rows import COLUMNS
from hpner.workspace import reviews
from tests.cli.runner import run
from tests.reviewing import assert_same_mentions, crf, gold, texts


def recording(judge, asked):
    return lambda row: asked.append(row) or judge(row)


def test_the_export_gives_just_the_kept_mentions_and_promises_them_on_this_text_alone(tmp_path):
    asked, out = [], tmp_path / "out"
    aim = {"LOC": 0.85, "PER": 0.9999}
    with pytest.warns(UserWarning, match="PER: .* 99.99% is out of reach"):
        result = hpner.verify("crf", texts(), aim, recording(gold, asked), 80, seed=0, out=out)
    assert [row["type"] for row in asked] == ["LOC"] * 80 + ["PER"] * 80
    assert tuple(asked[0]) == COLUMNS
    assert len({(row["document"], row["start"]) for row in asked}) == 160
    assert result["thresholds"]["LOC"] > 0 and result["thresholds"]["PER"] is None
    assert json.loads(json.dumps(result)) == result and not locations.home().exists()

    tagger = hpner.load(out)
    kept = tagger.mentions(texts())
    assert_same_mentions(Path(result["tables"], "mentions.csv"), kept)
    places = kept[kept.promised]
    assert set(places.type) == {"LOC"} and set(kept.type) == {"LOC", "MISC", "ORG"}
    assert len(places) == result["by_type"]["LOC"]["kept"]["total"]
    assert places.apply(gold, axis=1).mean() >= 0.85

    other = tagger.mentions([text + " " for text in texts().values()])
    assert len(other) == len(kept) and not other.promised.any()
    raised = tagger.mentions(texts(), threshold={"LOC": 0.999})
    assert "LOC" in set(raised.type) and not raised.promised.any()
    assert tagger.mentions(texts(), threshold={"LOC": 0, "ORG": 0.9}).promised.sum() == len(places)
    card = (out / "README.txt").read_text()
    assert tagger.model.identity[:12] in card and result["collection"]["fingerprint"][:12] in card
    assert "says nothing of other text" in card

    # An export is sampled as it tags, so its threshold can only rise.
    asked.clear()
    again = {"judge": recording(lambda _: True, asked), "out": out, "overwrite": True}
    assert hpner.verify(out, texts(), {"LOC": 0.5}, **again)["thresholds"] == {
        "LOC": result["thresholds"]["LOC"]
    }
    assert len(asked) == len(places)
    with pytest.raises(InputError, match="leaves PER out"):
        hpner.verify(out, texts(), {"PER": 0.5}, gold)


def test_per_name_marks_each_names_best_mention_and_lists_the_names(tmp_path):
    asked = []
    folders = {"out": tmp_path / "out", "tables": tmp_path / "tables"}
    hpner.verify(crf(), texts(), {"LOC": 0.8}, recording(gold, asked), per="name", **folders)
    found = crf().mentions(texts()).query("type == 'LOC'")
    best = found.groupby("text").score.max().to_dict()
    assert {row["text"]: row["score"] for row in asked} == best and len(asked) < len(found)

    names = pd.read_csv(tmp_path / "tables/names.csv")
    kept = hpner.load(tmp_path / "out").mentions(texts()).query("type == 'LOC'")
    assert names.set_index("name").mentions.to_dict() == kept.text.value_counts().to_dict()
    assert all(name in example for name, example in zip(names.name, names.example, strict=True))
    assert 0.8 <= names.apply(gold, axis=1).mean() < 1
    assert (names.mark == "right").tolist() == names.apply(gold, axis=1).tolist()
    assert not kept.promised.any()  # the promise is on the list


def test_where_nothing_can_be_promised_nothing_is_written(tmp_path):
    def verify(**more):
        return hpner.verify(crf(), texts(), {"LOC": 0.8}, lambda _: False, 30, **more)

    assert verify()["thresholds"] == {"LOC": None}
    with pytest.raises(InputError, match=r"30 were marked, and 0 were right.*a better model"):
        verify(out=tmp_path / "out", tables=tmp_path / "tables")
    assert not (tmp_path / "out").exists() and not (tmp_path / "tables").exists()


def test_calling_again_draws_the_same_sample_and_another_aim_counts_as_a_second_try():
    first, second = [], []
    for asked in (first, second):
        result = hpner.verify(crf(), texts(), {"LOC": 0.5}, recording(gold, asked), 20)
        assert result["overall_confidence"] == 0.9
    assert first == second
    with pytest.warns(UserWarning, match="the confidence is 80%"):
        hpner.verify(crf(), texts(), {"LOC": 0.5}, gold, 30)


def test_a_workspace_that_cannot_be_written_loses_no_marks():
    locations.home().write_text("a file")
    with pytest.warns(UserWarning, match="This try is not recorded"):
        result = hpner.verify(crf(), texts(), {"LOC": 0.5}, gold, 20)
    assert result["thresholds"]["LOC"] is not None


def test_a_model_with_no_scores_is_promised_whole_or_not_at_all(tmp_path, write):
    names = write("name,type\nOslo,LOC\nRome,LOC\nAda,PER\n", "names.csv")
    assert run("dictionary", names, "--out", tmp_path / "list").status == 0
    given = ["We left Oslo."] * 190 + ["We left Rome."] * 10

    def thresholds(precision, **more):
        def judge(row):
            return given[row["document"]][row["start"] : row["end"]] == "Oslo"

        return hpner.verify(tmp_path / "list", given, precision, judge, 100, seed=0, **more)

    with pytest.warns(UserWarning, match="PER: the model finds none"):
        assert thresholds(0.8, out=tmp_path / "out")["thresholds"] == {"LOC": 0, "PER": None}
    assert hpner.load(tmp_path / "out").mentions(given).promised.sum() == 200
    assert thresholds({"LOC": 0.96})["thresholds"] == {"LOC": None}


def test_a_named_review_goes_on_where_its_judge_failed():
    asked = []

    def tiring(row):
        if len(asked) == 7:
            raise TimeoutError
        return recording(gold, asked)(row)

    with pytest.raises(TimeoutError):
        hpner.verify(crf(), texts(), {"LOC": 0.5}, tiring, 20, review="mine")
    assert reviews.read("mine").marked == 7
    result = hpner.verify(crf(), texts(), {"LOC": 0.5}, recording(gold, asked), 20, review="mine")
    assert len({(row["document"], row["start"]) for row in asked}) == len(asked) == 20
    assert json.loads(run("verify", "--review", "mine").out) == result
    with pytest.raises(InputError, match="another model, text or aim"):
        hpner.verify(crf(), texts(), {"LOC": 0.5}, gold, 7, review="mine")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"precision": {"CITY": 0.9}}, "unknown type 'CITY'"),
        ({"precision": 95}, "as a fraction"),
        ({"marks": 0}, "a whole number from 1"),
        ({"marks": 2.5}, "a whole number from 1"),
        ({"per": "names"}, "per mention or per name"),
        ({"seed": -1}, "a seed is a whole number"),
        ({"texts": [" "]}, "no text here"),
        ({"judge": None}, "judge is a function"),
        ({"judge": lambda _: "no"}, "must give True or False"),
        ({"judge": lambda _: None}, "must give True or False"),
        ({"review": "../up"}, "cannot be a name"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(change, cause):
    given = {"texts": ["We flew to London."], "precision": {"LOC": 0.9}, "judge": bool}
    with pytest.raises(InputError, match=cause):
        hpner.verify(crf(), **given | change)
