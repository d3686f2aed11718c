"""Every case in cases/, against the results written beside them."""

import json
import re
from pathlib import Path

import pytest

from tests.cli.runner import run

CASES = Path(__file__).parent / "cases"
CORPORA = json.loads((CASES / "expected.json").read_text())
PREDICTIONS = json.loads((CASES / "predictions/expected.json").read_text())
RAW = json.loads((CASES / "raw/expected.json").read_text())
CAUSES = {
    "refuse_latin1.conll": "not valid UTF-8.*--encoding",
    "refuse_missing_tag.conll": "missing tag column",
    "refuse_integer_tags.jsonl": "is an integer, and no label names",
    "refuse_length_mismatch.jsonl": "tokens and tags differ in length",
    "refuse_overlapping_spans.jsonl": "overlapping spans.*--overlaps",
    "refuse_brat_discontinuous": "discontinuous span.*--fragments",
    "refuse_empty.conll": "empty.*no sentences",
    "refuse_broken_json.jsonl": "invalid JSON",
}


@pytest.mark.parametrize("name", [name for name in CORPORA if name not in CAUSES])
def test_a_readable_case_gives_its_mentions(name):
    case, result = CORPORA[name], run("convert", CASES / name)
    records, found = [*map(json.loads, result.out.splitlines())], []
    for index, record in enumerate(records):
        if case["sentences"] is None and "meta" in record:
            index = None if name == "brat" else record["meta"]["document"]
        found += [
            [index, record["text"][s["start"] : s["end"]], s["label"]] for s in record["spans"]
        ]
    assert found == case["mentions"]
    assert case["sentences"] in (None, len(records))


@pytest.mark.parametrize("name", CAUSES)
def test_a_refused_case_names_its_line_and_cause(name):
    result, line = run("convert", CASES / name), CORPORA[name]["error"]["line"]
    assert result.status == 1 and not result.out
    assert re.search(f"{f':{line}' if line else name}: .*{CAUSES[name]}", result.err)


@pytest.mark.parametrize("name", [name for name in PREDICTIONS if "tp" in PREDICTIONS[name]])
def test_predictions_give_their_counts(name):
    files = (CASES / "predictions" / file for file in ("gold.conll", name))
    scores, case = json.loads(run("score", *files, "--json").out), PREDICTIONS[name]

    def counts(figures):
        return {key: figures[key] for key in ("tp", "fp", "fn")}

    assert counts(scores["overall"]) == counts(case)
    assert {type_: counts(each) for type_, each in scores["by_type"].items()} == case["by_type"]


def test_a_missing_sentence_is_named():
    files = (CASES / "predictions" / n for n in ("gold.conll", "refuse_missing_sentence.conll"))
    assert "sentence 3 differs" in run("score", *files).err


def test_conllevals_file_holds_both_sides_and_is_no_corpus_unasked():
    file = CASES / "predictions/conlleval_three_columns.txt"
    assert json.loads(run("score", file, file, "--json").out)["overall"]["tp"] == 6
    assert "columns 2 and 3 both hold tags" in run("convert", file).err
    assert (
        run("convert", file, "--tag-column", 2).out
        == run("convert", file.with_name("gold.conll")).out
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("uh_ritual", (57.54, 32.90, 41.86)),
        ("sjtu_adapt.txt", (50.21, 33.83, 40.42)),
        ("arcada", (47.40, 34.57, 39.98)),
    ],
)
def test_the_wnut_submissions_have_their_published_scores(corpora, name, expected):
    files = (
        corpora / "wnut17" / file for file in ("emerging.test.annotated", f"submissions/{name}")
    )
    overall = json.loads(run("score", *files, "--json").out)["overall"]
    assert tuple(round(100 * overall[key], 2) for key in ("precision", "recall", "f1")) == expected


@pytest.mark.parametrize("name", RAW)
def test_each_name_in_raw_text_is_whole_tokens_of_one_sentence(name):
    case, path = RAW[name], CASES / "raw" / name
    text = path.read_bytes().decode("utf-16" if name == "notepad.txt" else "utf-8")
    records = [json.loads(line) for line in run("tag", "crf", path, "--text").out.splitlines()]
    starts, ends = {}, {}
    for index, record in enumerate(records):
        shift = record["meta"]["start"]
        for token in record["tokens"]:
            assert text[shift + token["start"] : shift + token["end"]] == token["text"]
            starts[shift + token["start"]] = ends[shift + token["end"]] = index
    sentences = [starts[text.index(each)] for each in case["names"]]
    assert sentences == [ends[text.index(each) + len(each)] for each in case["names"]]
    if case["apart"]:
        assert len(set(sentences)) == len(sentences)
