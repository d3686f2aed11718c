"""A language model's answers, from their file to a score."""

import json

import pytest

from tests.cli.runner import run

GOLD = "Ilse B-PER\nleft O\n. O\n\nOslo B-LOC\nwon O\n"
ANSWER = {"text": "Ilse left. Oslo won", "entities": {"PER": ["Ilse", "Zed"], "LOC": ["Oslo"]}}


def test_an_invented_string_is_false_before_and_after_convert(write):
    gold, answers = write(GOLD, "gold"), write(json.dumps(ANSWER), "answers.jsonl")
    converted = write(run("convert", answers).out, "converted.jsonl")
    assert run("convert", converted).out == converted.read_text()
    for file in (answers, converted):
        scores = json.loads(run("score", gold, file, "--json").out)
        assert [scores["overall"][key] for key in ("tp", "fp", "fn")] == [2, 1, 0]
        assert scores["invented"] == {"PER": 1}


TEXT = "Ilse left for Oslo."
LABELS = [[0, 4, "PER"], [14, 18, "LOC"]]
OSLO = '{"LOC": ["Oslo"]}'


def counts(result):
    overall = json.loads(result.out)["overall"]
    return overall["tp"], overall["fp"], overall["fn"]


@pytest.fixture
def gold(write):
    return write(json.dumps({"text": TEXT, "label": LABELS}), "gold.jsonl")


@pytest.mark.parametrize(
    ("beside", "path", "found"),
    [
        ({"message": {"role": "assistant", "content": OSLO}}, "message.content", 1),
        ({"choices": [{"message": {"content": OSLO}}]}, "choices.0.message.content", 1),
        ({"meta": {"prediction": [{"text": "Oslo", "type": "LOC"}]}}, "meta.prediction", 1),
        ({"llm": f"Sure! Here you go:\n```json\n{OSLO}\n```"}, "llm", 1),
        ({"gpt": None}, "gpt", 0),
        ({"gpt": []}, "gpt", 0),
    ],
)
def test_the_gold_beside_an_answer_of_any_name_is_never_scored(write, gold, beside, path, found):
    file = write(json.dumps({"text": TEXT, "label": LABELS} | beside), "answers.jsonl")
    refusal = run("score", gold, file)
    assert refusal.status and "--keys predictions=" in refusal.err
    named = run("score", gold, file, "--json", "--keys", f"predictions={path}")
    assert counts(named) == (found, 0, 2 - found)


def test_the_gold_under_the_name_of_an_output_is_never_scored(write, gold):
    record = {"input": TEXT, "output": '{"PER": ["Ilse"], "LOC": ["Oslo"]}', "generated": OSLO}
    assert "'generated' may be" in run("score", gold, write(json.dumps(record), "a.jsonl")).err


def test_a_perfect_system_with_a_prompt_and_ids_is_scored(write, gold):
    beside = {"id": 7, "Comments": [], "prompt": f"Find names in: {TEXT}", "meta": {"from": "web"}}
    file = write(json.dumps({"text": TEXT, "label": LABELS} | beside), "answers.jsonl")
    assert counts(run("score", gold, file, "--json")) == (2, 0, 0)


@pytest.mark.parametrize(
    "answer",
    [
        f"Here are the entities:\n```json\n{OSLO}\n```\nI hope that [this] helps.",
        f'<think>Is it ["Ilse"]?</think>\n{OSLO}',
        f"The entities are {OSLO}. Anything else?",
        [{"name": "Oslo", "category": "LOC", "confidence": "high"}],
    ],
)
def test_an_answer_is_found_amid_prose(write, gold, answer):
    file = write(json.dumps({"text": TEXT, "response": answer}), "answers.jsonl")
    assert counts(run("score", gold, file, "--json")) == (1, 0, 1)


def test_a_vote_prints_a_span_that_cuts_a_gold_token_as_the_wrong_one_that_it_is(write, tmp_path):
    gold = write("Coca-Cola B-ORG\nwon O\n", "gold.conll")
    answer = json.dumps({"text": "Coca-Cola won", "spans": [[0, 4, "ORG"]]})
    files = [write(answer, f"{name}.jsonl") for name in "ab"]
    run("ensemble", *files, "--vote", "--corpus", gold, "--out", tmp_path / "vote")
    tagged = write(run("tag", tmp_path / "vote", gold).out, "tagged.jsonl")
    for file in (files[0], tagged):
        assert counts(run("score", gold, file, "--json")) == (0, 1, 1)
