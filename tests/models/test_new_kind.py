"""The example in docs/development/extending.md, taken through every use of a model."""

import json
import re
import sys
import textwrap

import pytest

import hpner
from hpner.models import kinds, registry
from hpner.system import locations
from tests.cli.runner import run
from tests.ui.driver import html_of, opened

PAGE = (locations.APP.parent / "docs/development/extending.md").read_text("utf-8")
SECTION = PAGE.partition("## A kind of model")[2].partition("\n## ")[0]
FILE, REGISTRATION, MANIFEST = map(
    textwrap.dedent, re.findall(r"```\w+\n(.*?) *```", SECTION, re.S)
)
# Oslo is always right, and Halstad in every other document.
CORPUS = "".join(
    f"-DOCSTART- O\n\nWe O\nleft O\nOslo B-LOC\non O\nday{n} O\n. O\n\n"
    f"Then O\nHalstad {'B-LOC' if n % 2 else 'B-PER'}\nwon O\ncup{n} O\n. O\n\n"
    for n in range(60)
)


@pytest.fixture(autouse=True)
def _patterns(write, monkeypatch):
    """Does the page's two steps, and puts its model in the workspace."""
    source = write(FILE, "kinds/patterns.py")
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(source.parent)])
    monkeypatch.setattr(registry, "KINDS", registry.KINDS | eval(f"{{{REGISTRATION}}}"))
    write(MANIFEST, "workspace/models/places/patterns.json")
    yield
    sys.modules.pop("hpner.models.kinds.patterns", None)


def found(record):
    return [
        (record["text"][s["start"] : s["end"]], s["label"], s["score"]) for s in record["spans"]
    ]


def test_it_tags_a_file(write):
    file = write("Halstad is far from Oslo.", "notes.txt")
    both = [("Halstad", "LOC", 0.6), ("Oslo", "LOC", 0.9)]
    assert found(json.loads(run("tag", "places", file, "--text").out)) == both
    assert (
        found(json.loads(run("tag", "places", file, "--text", "--threshold", 0.7).out)) == both[1:]
    )


def test_it_refuses_an_o_bias_which_it_would_ignore(write, tmp_path):
    run("ensemble", "places", "crf", "--out", tmp_path / "both")
    for model in ("places", tmp_path / "both"):
        assert "cannot take an O bias" in run("tag", model, write(CORPUS), "--o-bias", 2).err
    tuned = run("tune", "places", write(CORPUS), "--precision", 0.9, "--o-bias", 2)
    assert "cannot take an O bias" in tuned.err


def test_it_is_tuned_and_exported_whole(write, tmp_path):
    result = run("tune", "places", write(CORPUS), "--precision", 0.9, "--out", tmp_path / "out")
    assert 0.6 < json.loads(result.out)["thresholds"]["LOC"] < 0.9
    (locations.home() / "models/places/patterns.json").unlink()
    [record] = hpner.load(tmp_path / "out").tag("Halstad is far from Oslo.")
    assert found(record) == [("Oslo", "LOC", 0.9)]


def test_it_joins_an_ensemble_with_a_say_on_its_own_types(tmp_path):
    text = "Anna Berg will run the office in Oslo."
    assert run("ensemble", "places", "crf", "--out", tmp_path / "both").status == 0
    person, place = found(hpner.load("crf").tag(text)[0])
    mean = pytest.approx((place[2] + 0.9) / 2, abs=2e-6)
    assert found(hpner.load(tmp_path / "both").tag(text)[0]) == [person, ("Oslo", "LOC", mean)]


def test_the_app_shows_it_on_every_page_that_shows_models(write):
    write(CORPUS, "workspace/corpora/mine/test.conll")
    query = {"corpus": "mine", "model": ["places", "crf"], "type": "LOC", "precision": "90"}
    pages = {
        page: opened(page, **query) for page in ("trade_off", "compare", "sentences", "export")
    }
    assert not [error for app in pages.values() for error in app.error]
    assert pages["trade_off"].multiselect[0].value == ["places", "crf"]
    assert "places" in html_of(pages["compare"])

    errors = opened("sentences", **query | {"model": "places"})
    assert "**30 mentions in 30 sentences**" in [line.value for line in errors.markdown]
    export = opened("export", **query | {"model": "places"})
    assert "precision 100% and recall 66.67%" in export.success[0].value.replace("\\", "")
