"""What a release stored opens whole in every later one. The examples are never edited."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import hpner
from hpner.corpus import catalog as corpus_catalog
from hpner.decoding.costs import Costs
from hpner.figures import papers, regularization
from hpner.models import catalog
from hpner.papers.storage import results
from hpner.system import locations
from hpner.workspace import job_process, jobs
from hpner.workspace.job_folder import JobFolder
from tests.evaluating import splits
from tests.store.make_examples import TEXT, in_32_bits, narrow_encoders


@pytest.fixture(params=sorted(Path(__file__).parent.glob("examples/[0-9]*")), ids=lambda p: p.name)
def home(request, monkeypatch):
    monkeypatch.chdir(shutil.copytree(request.param, locations.home()))
    return locations.home()


def test_every_model_tags_as_it_did(home):
    models, faults = catalog.at_hand()
    assert not faults
    for name, expected in json.loads((home / "expected.json").read_bytes()).items():
        assert name in models
        with in_32_bits():
            records = hpner.load(name).tag(TEXT)
        for record, spans in zip(records, expected, strict=True):
            # A processor's own rounding can move an activation of 8 bits by a level.
            error = 0.02 if name == "student" else 1e-4
            assert record["spans"] == [pytest.approx(span, abs=error) for span in spans], name


def test_an_export_keeps_its_settings_and_its_promise(home):
    point = hpner.load("exported").point
    assert (point.settings.costs, point.settings.o_bias) == (Costs("FIRM", 2), 0.1)
    assert point.settings.thresholds == {"FIRM": point.promises["FIRM"].promised.threshold}
    assert (point.promises["FIRM"].wanted, point.evidence.documents) == (0.6, 12)


def test_a_corpus_keeps_its_options_and_predictions_their_split(home):
    test = splits(corpus_catalog.corpora()["tiny"])["test"]
    assert test.sentences[1].tokens[0] == "Zoë"
    theirs = catalog.at_hand().taggers["theirs"].model.by_digest[test.text.tokens_digest].mentions
    assert (
        len(theirs) == 24
        and (theirs.rows_among(test.gold) >= 0).all()
        and set(theirs.score) == {0.75}
    )


def test_nested_mentions_and_invented_strings_are_kept(home):
    if "nested" not in corpus_catalog.corpora():
        pytest.skip("this release had neither")
    test = splits(corpus_catalog.corpora()["nested"])["test"]
    answers = catalog.at_hand().taggers["answers"].model.by_digest[test.text.tokens_digest]
    [sentence] = answers.mentions.onto(test.sentences)
    assert [(m.first, m.last, m.type) for m in sentence.mentions] == [(0, 0, "LOC"), (0, 1, "FIRM")]
    assert sentence == replace(test.sentences[0], invented=(("Bergen", "LOC", None),))


@pytest.mark.parametrize(("version", "lengths"), [(1, [2]), (2, [1, 1])])
def test_a_stored_hipe_corpus_keeps_the_sentences_that_its_predictions_count(
    write, version, lengths
):
    write(json.dumps({"format": version}), "hipe/reading.json")
    rows = "TOKEN\tNE-COARSE-LIT\tMISC\nIlse\tB-pers\tEndOfSentence\nOslo\tB-loc\t_\n"
    assert [len(s.tokens) for s in hpner.read(write(rows, "hipe/test.tsv"))] == lengths


def test_an_interrupted_job_goes_on_from_its_progress(home, monkeypatch):
    assert jobs.listed()[0]["unfinished"].status.state == "interrupted"
    done, folder = [], JobFolder(home / "jobs/unfinished")
    monkeypatch.setattr(job_process._Reporter, "finished_epoch", lambda _, own: done.append(own))
    with narrow_encoders():
        job_process.main(folder.path)
    assert (folder.status().state, [own.epoch for own in done]) == ("finished", [2, 3])


def test_the_papers_results_give_their_tables(home):
    first = results.read_results(results.listed()["tiny"], results.Results)
    second = results.read_results(results.listed_curves()["tiny"], results.Curves)
    assert (len(papers.table_1(first)), len(regularization.effects({"": second}))) == (9, 6)
    trials = [results.read_results(p, results.Trials) for p in home.glob("papers/*/trials/*")]
    assert sum(len(batch.runs) for batch in trials) == 44


@pytest.mark.parametrize("file", ["point", "ensemble", "hub", "predictions", "model"])
def test_a_later_format_asks_for_an_upgrade_and_never_for_a_deletion(home, file):
    path = min(home.rglob(f"{file}.json"))
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 99}))
    [fault] = catalog.at_hand().faults
    version = {"point": 3, "model": 2, "ensemble": 2, "predictions": 2}.get(file, 1)
    cause = f"format version 99, and this hpner reads up to version {version}; upgrade hpner"
    assert str(fault).endswith(cause)
