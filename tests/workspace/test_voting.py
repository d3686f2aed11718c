import json

import pytest

import hpner
from hpner.corpus.reading.options import ReadOptions
from hpner.models import catalog
from hpner.models.settings import Settings
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.workspace import adding
from tests.classifiers import save_classifier
from tests.cli.runner import run
from tests.evaluating import evaluate, splits
from tests.examples import named_spans


def tagged(oslo="B-LOC", halstad="O", cup="O"):
    return "".join(
        f"-DOCSTART- O\n\nOslo {oslo}\nbeat O\nHalstad {halstad}\nin O\ncup{n} {cup}\n\n"
        f"So O\nends O\nday{n} O\n\n"
        for n in range(60)
    )


@pytest.fixture
def gold(write):
    return write(tagged(), "gold.conll")


@pytest.fixture
def runs(write):
    """All find Oslo, two take Halstad for a place, and one has a type of its own."""
    contents = [tagged(), tagged(halstad="B-LOC"), tagged(halstad="B-LOC", cup="B-EVENT")]
    return [write(content, f"run{n}.conll") for n, content in enumerate(contents)]


def scored(line):
    return [(span["label"], span["score"]) for span in json.loads(line)["spans"]]


def test_three_runs_with_no_scores_become_a_curve_that_can_be_tuned(gold, runs, tmp_path):
    vote = tmp_path / "vote"
    made = run("ensemble", *runs, "--vote", "--corpus", gold, "--out", vote)
    assert f"Only {runs[2]} tags EVENT" in made.err
    first = run("tag", vote, gold).out.splitlines()[0]
    assert scored(first) == [("LOC", 1), ("LOC", 0.666667), ("EVENT", 0.333333)]

    tuned = hpner.tune(vote, gold, {"LOC": 0.8}, out=tmp_path / "export")
    assert 2 / 3 < tuned["thresholds"]["LOC"] <= 1
    assert tuned["by_type"]["LOC"]["promised"]["recall"] == 1
    assert {path.name for path in (tmp_path / "export").iterdir()} == {"README.txt", "point.json"}


def test_a_vote_over_predictions_says_why_it_cannot_do_what_it_cannot(gold, runs, write, tmp_path):
    vote, other = tmp_path / "vote", write("Bergen B-LOC\n", "other.conll")
    run("ensemble", *runs, "--vote", "--corpus", gold, "--out", vote)
    out, bert = ["--out", tmp_path / "out"], save_classifier(tmp_path / "bert", kind="BertModel")
    causes = {
        ("tag", vote, other): "only for the text that they are for",
        ("tag", vote, gold, "--text"): "only for the text that they are for",
        ("tag", vote, gold, "--o-bias", 1): "cannot take an O bias",
        ("tune", vote, other, "--precision", 0.9): "predictions for other sentences",
        ("distill", vote, gold, "--backbone", bert, *out): "cannot label new text",
        ("ensemble", vote, "crf", *out): "can join only a vote",
        ("ensemble", *runs, "--vote", *out): "as --corpus",
        ("ensemble", *runs, "--vote", "--corpus", other, *out): "differs from the gold's",
        ("ensemble", vote, "crf", "--vote", "--corpus", other, *out): "no split",
        ("ensemble", "crf", "--vote", *out): "two systems or more",
        ("ensemble", "crf", "ssvm", "--vote", "--map", "GPE=", *out): "unknown type 'GPE'",
    }
    for arguments, cause in causes.items():
        assert cause in run(*arguments).err, arguments
    with pytest.raises(InputError, match="it holds predictions"):
        hpner.load(vote).tag("Oslo")


def test_a_vote_of_models_tags_new_text_and_an_ensemble_has_one_voice(write, tmp_path):
    names = write("name,type\nOslo,CITY\nwinter,SEASON\n", "names.csv")
    run("dictionary", names, "--out", tmp_path / "names")
    run("ensemble", "crf", "ssvm", "--out", tmp_path / "mean")
    members = [tmp_path / "names", tmp_path / "mean"]
    run("ensemble", *members, "--vote", "--map", "CITY=LOC", "--out", tmp_path / "vote")
    file = write("Anna Berg will spend the winter in Oslo.", "notes.txt")
    line = run("tag", tmp_path / "vote", file, "--text").out
    assert scored(line) == [("PER", 0.5), ("SEASON", 0.5), ("LOC", 1)]
    printed = run("ensemble", tmp_path / "vote", "crf", "--out", tmp_path / "again").out
    assert json.loads(printed)["members"] == 2


def test_a_model_beside_stored_predictions_splits_raw_text_with_no_help_from_labels(
    write, tmp_path
):
    record = {"text": "An Oslo-based firm left Oslo.", "spans": [[3, 7, "LOC"], [24, 28, "LOC"]]}
    gold = write(json.dumps(record), "workspace/corpora/mine.jsonl")
    split, paired = adding.paired(gold, ReadOptions(), splits(gold))
    adding.add_predictions("theirs", "mine.jsonl", split, paired.mentions)
    run("dictionary", write("name,type\nOslo,LOC\n", "n.csv"), "--out", tmp_path / "names")
    assert named_spans(hpner.load(tmp_path / "names").tag(record["text"])[0]) == [("Oslo", "LOC")]
    out = locations.home() / "models/vote"
    run("ensemble", "theirs", tmp_path / "names", "--vote", "--out", out)
    vote = catalog.at_hand().taggers["vote"]
    assert evaluate("vote", vote, split, Settings()).uncut.score.tolist() == [0.5, 1]
    assert not vote.model.is_trained_on_corpus


def test_a_vote_of_the_wnut_17_submissions_is_more_precise_than_any_of_them(corpora, tmp_path):
    gold = corpora / "wnut17/emerging.test.annotated"
    files = sorted((corpora / "wnut17/submissions").iterdir())
    run("ensemble", *files, "--vote", "--corpus", corpora / "wnut17", "--out", tmp_path / "vote")
    vote, test = catalog.locate(tmp_path / "vote"), splits(corpora / "wnut17")["test"]
    found = evaluate("vote", vote, test, Settings()).uncut
    sentences = hpner.read(gold)
    points = [
        hpner.score(gold, found.where(found.score > votes / 3 - 0.01).onto(sentences))["overall"]
        for votes in (1, 2, 3)
    ]
    loose, middle, strict = (point["precision"] for point in points)
    best_alone = max(hpner.score(gold, file)["overall"]["precision"] for file in files)
    assert best_alone == pytest.approx(0.5754, abs=1e-4)
    assert loose < best_alone < middle < strict and points[2]["recall"] > 0.15
