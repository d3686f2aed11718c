import json
import os
import shlex

import pytest

import hpner
from hpner.decoding.costs import Costs
from hpner.evaluation.measures.counts import count
from hpner.figures import tables
from hpner.models import catalog
from hpner.models.settings import Settings
from hpner.networks.config import SHIPPED_MODELS
from hpner.system import locations
from tests.cli.runner import run
from tests.evaluating import evaluate, splits

SETTINGS = Settings({"ORG": 0.731, "PER": 0.5}, Costs("ORG", 2.5, 0.0032), o_bias=-0.75)


def on_sample(model, settings, focus=None):
    dev = splits(locations.SAMPLE_CORPUS)["dev"]
    return evaluate(model, catalog.at_hand().taggers[model], dev, settings, focus)


@pytest.mark.parametrize("model", SHIPPED_MODELS)
def test_a_points_command_tags_as_the_app_showed(model):
    outcome, file = on_sample(model, SETTINGS), locations.SAMPLE_CORPUS / "dev.conll"
    [command] = tables.pins([{"dev": outcome}], None)["Command"]
    words = [file if word == "FILE" else word for word in shlex.split(command)]
    records = map(json.loads, run(*words[1:]).out.splitlines())
    printed, shown = hpner.score(file, records)["overall"], count(outcome.findings)
    assert (printed["tp"], printed["fp"], printed["fn"]) == (shown.tp, shown.fp, shown.fn)


def test_a_focus_changes_nothing_about_its_type():
    whole, focused = (on_sample("semi-ssvm", SETTINGS, focus) for focus in (None, "LOC"))
    ours, theirs = (outcome.findings.of_type("LOC") for outcome in (focused, whole))
    assert ours.mention_keys() == theirs.mention_keys()
    assert ours.kind.tolist() == theirs.kind.tolist()
    assert focused.curve("LOC").threshold == pytest.approx(whole.curve("LOC").threshold, abs=2e-6)


def test_matching_gives_each_type_the_precision_or_nothing():
    matched = on_sample("crf", Settings()).matched(0.97)
    precisions = [count(matched.findings.of_type(t)).precision for t in matched.tagger.types]
    assert any(precisions)
    assert all(precision is None or precision >= 0.97 for precision in precisions)


def test_a_file_is_known_by_its_content_not_its_name_size_or_date(write):
    path = write("Oslo B-LOC\n")
    before, dates = splits(path)["all"].types, path.stat()
    write("Oslo B-ORG\n")
    os.utime(path, ns=(dates.st_atime_ns, dates.st_mtime_ns))
    assert (before, splits(path)["all"].types) == (("LOC",), ("ORG",))
