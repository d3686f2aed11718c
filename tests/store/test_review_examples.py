"""Stored audits and reviews open whole, and go on. The examples are never edited."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import hpner
from hpner.system import locations
from hpner.workspace import reviews
from tests.cli.runner import run

EXAMPLES = Path(__file__).parent / "examples"


def finish(name, answers, monkeypatch, write, *more):
    with write(answers).open() as stdin:
        monkeypatch.setattr("sys.stdin", stdin)
        return run("verify", "--review", name, *more)


@pytest.mark.parametrize("audits", sorted(EXAMPLES.glob("*/audits")), ids=lambda p: p.parent.name)
def test_an_audit_opens_as_a_review_and_its_file_never_changes(audits, monkeypatch, write):
    file = shutil.copytree(audits, locations.home() / "audits") / "theirs-on-notes/audit.json"
    stored = file.read_bytes()
    audit = reviews.read("theirs-on-notes")
    assert (audit.tagger, audit.total, audit.marks) == ("theirs", 12, (False, None, None))
    assert [(item.mention, item.score) for item in audit.items] == [("Zorblat Works", 0.75)] * 3

    result = finish("theirs-on-notes", "y y", monkeypatch, write)
    assert result.status == 0 and "2 of 3 are right. Over this text's 12 mentions" in result.err
    assert reviews.read("theirs-on-notes").marks == (False, True, True)
    assert file.read_bytes() == stored

    (file.parent / "marks.json").unlink()
    file.write_text(json.dumps(json.loads(stored) | {"marks": [True] * 3}))
    assert reviews.read("theirs-on-notes").is_done
    assert (
        "no record of its tagger" in run("verify", "--review", file.parent.name, "--out", "x").err
    )


@pytest.mark.parametrize("home", sorted(EXAMPLES.glob("reviews/*")), ids=lambda p: p.name)
def test_a_review_goes_on_and_gives_the_export_that_it_gave(home, monkeypatch, write, tmp_path):
    shutil.copytree(home, locations.home())
    assert reviews.read("begun").marks == (False, *[None] * 11)
    result = finish("begun", "y " * 11, monkeypatch, write)
    assert json.loads(result.out)["by_type"]["FIRM"]["found"]["right"] == 11

    assert run("verify", "--review", "finished", "--out", tmp_path / "out").status == 0
    assert hpner.load(tmp_path / "out").point == hpner.load("verified").point
    for table in ("mentions.csv", "names.csv", "marks.csv"):
        stored = pd.read_csv(home / "models/verified" / table)
        written = pd.read_csv(tmp_path / "out-tables" / table)
        pd.testing.assert_frame_equal(written[stored.columns], stored)
