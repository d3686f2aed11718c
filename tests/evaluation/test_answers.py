"""A language model's answers, from their file to a score."""

import json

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
