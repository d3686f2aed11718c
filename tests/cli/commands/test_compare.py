import json
from pathlib import Path

import pytest

from hpner.corpus.splits import Corpus
from hpner.evaluation.comparison import Comparison
from hpner.evaluation.evaluator import Evaluator
from hpner.figures import verdict
from hpner.models.catalog import locate
from hpner.models.settings import Settings
from hpner.system import locations
from tests.cli.runner import run

DOCUMENTS = 200


@pytest.fixture(autouse=True)
def _in_a_folder_with_gold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    predictions("gold.jsonl", score=None)


def predictions(name, missed=(), false=(), score=0.9, label="ORG", documents=DOCUMENTS):
    """Write a system that misses the one mention of some documents, and adds one to others."""
    with Path(name).open("w") as file:
        for number in range(documents):
            places = [0] * (number not in missed) + [2] * (number in false)
            spans = [{"token_start": at, "token_end": at, "label": label} for at in places]
            spans = [span | {"score": score} if score else span for span in spans]
            record = {"tokens": ["Acme", "hired", f"n{number}"], "spans": spans}
            print(json.dumps(record | {"meta": {"document": number}}), file=file)
    return name


def gate(old, new, *more, gold="gold.jsonl"):
    return run("compare", gold, old, new, "--precision", 0.95, "--fail-if-worse", *more)


@pytest.mark.parametrize("score", [0.9, None], ids=["scored", "unscored"])
@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ({}, {"missed": range(40)}, 1),
        ({}, {}, 0),
        ({"missed": range(40)}, {}, 0),
        ({"missed": range(20)}, {"missed": range(20, 42)}, 0),
        ({}, {"false": range(40)}, 1),
        ({"false": range(40)}, {"missed": range(100)}, 0),
        ({}, {"missed": range(DOCUMENTS)}, 1),
        ({"false": range(40)}, {"false": range(90)}, 1),
        ({"false": range(90)}, {"false": range(40), "missed": range(20)}, 0),
    ],
    ids=[
        "less recall",
        "the same",
        "more recall",
        "less by chance",
        "no longer precise enough",
        "precise enough at last",
        "finds nothing",
        "neither is precise enough, and it is less so",
        "neither is precise enough, and it is a trade",
    ],
)
def test_the_gate_fails_only_a_model_that_is_worse(old, new, status, score):
    old, new = predictions("old", score=score, **old), predictions("new", score=score, **new)
    result = gate(old, new, "--json")
    assert (result.status, json.loads(result.out)["worse"]) == (status, bool(status))
    assert run("compare", "gold.jsonl", old, new).status == 0


def test_a_loss_of_recall_shows_though_both_have_no_scores_and_barely_reach_the_precision():
    old = predictions("old", false=range(10), score=None)
    new = predictions("new", false=range(100, 105), missed=range(100), score=None)
    assert gate(old, new).status == 1


def test_the_json_has_the_gap_from_old_to_new():
    found = json.loads(gate(predictions("old"), predictions("new", range(40)), "--json").out)
    assert (found["old"]["recall"], found["new"]["recall"], found["documents"]) == (1, 0.8, 200)
    gap = found["recall_gap"]
    assert gap["low"] < gap["estimate"] == pytest.approx(-0.2) and gap["estimate"] < gap["high"] < 0


def test_too_few_documents_pass_no_model_that_is_behind():
    gold = predictions("few", score=None, documents=6)
    old, new = predictions("old", documents=6), predictions("new", range(5), documents=6)
    assert gate(old, new, gold=gold).status == 2
    assert gate(new, old, gold=gold).status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone", "old", "old"], "no such file"),
        (["sample", "crf", "crf"], "give one of this corpus's files"),
        (["gold.jsonl", "old", "gone.jsonl"], "no such file of predictions"),
        (["gold.jsonl", "gone", "old"], "no such checkpoint"),
        (["gold.jsonl", "old", "short"], "is missing from short"),
        (["gold.jsonl", "renamed", "old"], "rename them with --map"),
        (["gold.jsonl", "old", "old", "--precision", "95"], "a fraction"),
        (["gold.jsonl", "old", "old", "--type", "ORC"], "unknown type 'ORC'"),
        (["gold.jsonl", "old", "old", "--map", "ORC=ORG"], "unknown type 'ORC'"),
        (["gold.jsonl", "old", "old", "--keys", "odd"], "--keys takes"),
        (["gold.jsonl", "old"], "Missing argument"),
    ],
)
def test_bad_input_has_a_status_of_its_own(arguments, message):
    predictions("old"), predictions("short", documents=50), predictions("renamed", label="FIRM")
    result = run("compare", *arguments, "--fail-if-worse")
    assert (result.status, result.out) == (2, "") and message in result.err


@pytest.mark.parametrize("error", [ZeroDivisionError(), BrokenPipeError(32, "Broken pipe")])
def test_a_crash_is_not_taken_for_a_worse_model(monkeypatch, error):
    def crash(_):
        raise error

    monkeypatch.setattr(verdict, "conclusion", crash)
    assert gate(predictions("old"), "old").status == 2


def test_a_type_is_renamed_on_the_side_that_has_it():
    old, new = predictions("old", label="FIRM"), predictions("new", range(40))
    assert gate(old, new, "--map", "FIRM=ORG", "--type", "ORG").status == 1


def test_models_get_the_verdict_of_the_compare_page_and_so_do_their_predictions():
    gold = locations.SAMPLE_CORPUS / "test.conll"
    result = run("compare", gold, "ssvm", "crf", "--precision", 0.9, "--type", "PER")
    assert [*Path().iterdir()] == [Path("gold.jsonl")]  # not even a cache

    evaluator = Evaluator()
    split = evaluator.splits(Corpus.open(locations.SAMPLE_CORPUS))["test"]
    outcomes = [evaluator.evaluate(n, locate(n), split, Settings()) for n in ("ssvm", "crf")]
    on_the_page = Comparison(outcomes, "PER", 0.9)
    said = [verdict.conclusion(on_the_page), *verdict.reasons(on_the_page)]
    assert result.out.splitlines()[:-1] == said

    Path("tagged").write_text(run("tag", "crf", gold).out)
    found = json.loads(gate("crf", "tagged", "--json", gold=gold).out)
    assert found["recall_gap"] == {"estimate": 0, "low": 0, "high": 0} and not found["worse"]
