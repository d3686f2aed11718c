import json

import pytest

from tests.cli.runner import run

TEXT = "The U.S. hired Varga. Oslo-based Kestrel left."


@pytest.fixture
def score(write):
    def score(*predicted, text=TEXT, options=("--json",)):
        gold = [[4, 8, "LOC"], [15, 20, "PER"], [22, 26, "LOC"]]
        sides = {"gold": {"text": TEXT, "label": gold}, "mine": {"text": text, "label": predicted}}
        return run(
            "score", *(write(json.dumps(r), f"{n}.jsonl") for n, r in sides.items()), *options
        )

    return score


@pytest.mark.parametrize(
    ("span", "is_right"),
    [
        ([4, 8, "LOC"], 1),
        ([22, 26, "LOC"], 1),
        ([4, 7, "LOC"], 0),
        ([15, 26, "PER"], 0),
        ([16, 20, "PER"], 0),
    ],
)
def test_spans_in_raw_text_match_by_their_characters(score, span, is_right):
    overall = json.loads(score(span).out)["overall"]
    assert (overall["tp"], overall["fp"], overall["fn"]) == (is_right, 1 - is_right, 3 - is_right)
    macro = next(line for line in score(span, options=()).out.splitlines() if "macro" in line)
    assert (float(macro.split()[2]) > 0) == is_right


def test_the_first_sentence_that_differs_is_named(score):
    assert "sentence 2 differs" in score(text=TEXT.replace("left", "went")).err
    assert "sentence 2 is missing" in score(text=TEXT[:21]).err
