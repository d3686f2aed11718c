import json
import re
import subprocess
import sys

import pytest
import torch

from tests.cli.runner import run
from tests.examples import TINY_CORPUS

GOLD = "Ilse B-PER\nleft O\nKestrel B-ORG\nRail I-ORG\n\nOslo B-LOC\n"
PREDICTED = "Ilse S-PER\nleft O\nKestrel S-ORG\nRail O\n\nOslo O\n"


@pytest.fixture(autouse=True)
def _files(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    for name, content in {"gold": GOLD, "predicted": PREDICTED, "tiny": TINY_CORPUS}.items():
        write(content, name)
    write("Ilse B-PER\nleft\nOslo B-LOC\n", "broken")
    write(GOLD.split("\n\n")[0], "short")
    write("{", "damaged/model.json")


def test_train_then_tag_then_score(write):
    trained = run("train", "tiny", "--model", "ssvm", "--out", "out", "--epochs", 10)
    assert (trained.status, trained.out) == (0, "")
    assert "Epoch 10/10" in trained.err
    write(run("tag", "out", "tiny").out, "tagged")
    assert json.loads(run("score", "tiny", "tagged", "--json").out)["overall"]["f1"] == 1


def test_score_gives_null_and_a_dash_where_a_figure_is_undefined():
    scores = json.loads(run("score", "gold", "predicted", "--json").out)
    assert scores["overall"] == {
        "tp": 1,
        "fp": 1,
        "fn": 2,
        "precision": 0.5,
        "recall": 1 / 3,
        "f1": 0.4,
    }
    assert scores["by_type"]["LOC"]["precision"] is None
    report = [line.split() for line in run("score", "gold", "predicted").out.splitlines()]
    assert ["LOC", "-", "0.00", "0.00", "1"] in report
    assert ["micro", "avg", "50.00", "33.33", "40.00", "3"] in report


def test_score_says_how_many_tokens_are_spelt_differently(write):
    result = run("score", "gold", write(GOLD.replace("Ilse", "ILSE")), "--json")
    assert json.loads(result.out)["overall"]["f1"] == 1
    assert "spelt differently in the predictions: 1" in result.err


def test_score_refuses_sentences_in_another_order(write):
    result = run("score", write("a O\n\nb B-X\n", "one"), write("b B-X\n\na O\n", "other"))
    assert result.status == 1
    assert "sentence 1 differs" in result.err


def test_convert_goes_there_and_back(write):
    there = write(run("convert", "gold", "--to", "jsonl").out, "there")
    assert run("convert", there, "--to", "conll").out == GOLD.replace(" ", "\t") + "\n"


def test_tag_keeps_the_tokens_and_ignores_the_labels(write):
    bare = write("".join(line.partition(" ")[0] + "\n" for line in GOLD.splitlines()))
    output = run("tag", "crf", "gold").out
    assert output == run("tag", "crf", bare).out
    for labels in (re.sub(" .*", " NNP", GOLD), GOLD.replace("B-LOC", "place?")):
        assert output == run("tag", "crf", write(labels)).out
    assert "add --text" in run("tag", "crf", write("Ilse left\nKestrel grew\n")).err
    assert [json.loads(line)["text"] for line in output.splitlines()] == [
        "Ilse left Kestrel Rail",
        "Oslo",
    ]


def test_a_types_threshold_outranks_the_general_one(write):
    text = write("It rained in France. Then John Smith left.")
    output = run("tag", "crf", text, "--text", "--threshold", "LOC=0", "--threshold", "1").out
    first = json.loads(output.splitlines()[0])
    assert (first["text"], first["spans"][0]["label"]) == ("It rained in France.", "LOC")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("convert broken", "broken:2: missing tag column"),
        ("tag crf broken", "broken:2: missing tag column"),
        ("train broken --model crf --out out", "broken:2: missing tag column"),
        ("convert absent", "absent: No such file"),
        ("convert gold --encoding klingon", "unknown encoding"),
        ("score gold short", "gold:6: sentence 2 is missing from short"),
        ("tag crf gold --threshold FIRM=0.9", "unknown type 'FIRM'; this model's types are LOC,"),
        ("tag ssvm gold --cost org=2", "unknown type 'org'"),
        ("tag crf gold --threshold 90", "must be from 0 to 1"),
        ("tag crf gold --threshold nan", "must be from 0 to 1"),
        ("tag crf gold --threshold ORG", "takes TYPE=NUMBER"),
        ("tag crf gold --cost ORG=3", "cannot take costs"),
        ("tag ssvm gold --cost ORG=30", "must be from 1 to 8"),
        ("tag ssvm gold --cost 3", "names its type"),
        ("tag ssvm gold --cost ORG=3 --cost PER=2", "one target type"),
        ("tag ssvm gold --other-cost 0.1", "needs a target type"),
        ("tag absent gold", "absent: no such checkpoint; give a folder, OWNER/NAME"),
        ("tag damaged gold", "model.json:1: the checkpoint is damaged"),
        ("tag crf gold --device cuda", "no CUDA GPU"),
        ("train tiny --model crf --out out --device cuda", "no CUDA GPU"),
        ("train tiny --model bert --out out", "unknown model 'bert'"),
        ("train tiny --model crf --out out --epochs 0", "1 or more"),
        ("train tiny --model crf --out out --vectors absent.txt", "absent.txt: No such file"),
        ("train tiny --model crf --out out --cost PER=2", "trained by likelihood"),
        ("train tiny --model ssvm --out out --cost ORG=2", "this corpus's types are FIRM, PER"),
        ("sweep tiny --model ssvm --out out --cost PER=2,x", "numbers parted by commas"),
        ("sweep tiny --model ssvm --out out --cost PER=2,3 --bootstrap", "one setting"),
        ("sweep tiny --model crf --out out --seeds 0", "from 1 to 10,000 runs"),
        ("sweep tiny --model crf --out out --members 1", "from 2 to 10,000 members"),
        ("reproduce tiny --out out", "a corpus with a test split"),
        ("train tiny --model crf --out gold", "this is a file"),
        ("train tiny --model crf --out gold/below", "not a folder that you can write to"),
    ],
)
def test_bad_input_gives_one_message_and_leaves_nothing(tmp_path, command, message):
    result = run(*command.split())
    assert (result.status, result.out, len(result.err.splitlines())) == (1, "", 1)
    assert message in result.err
    assert not (tmp_path / "out").exists()


def test_reading_and_scoring_load_neither_torch_nor_streamlit():
    program = (
        "import sys, hpner, hpner.cli.main; hpner.score('gold', 'predicted');"
        "print(sorted({'torch', 'streamlit'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
