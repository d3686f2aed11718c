import unicodedata

import pytest

import hpner


@pytest.fixture(scope="module")
def tagger():
    return hpner.load("crf")


def spans(records):
    return {
        (n, s["start"], s["end"], s["label"]) for n, r in enumerate(records) for s in r["spans"]
    }


def test_raw_text_gives_one_record_with_offsets_into_it(tagger):
    text = "  🙂 It rained in\nFrance.  Then it snowed in Germany.\n\nNobody went to Japan"
    [record, empty] = tagger.tag([text, " "])
    assert record["text"] == text
    assert [text[s["start"] : s["end"]] for s in record["spans"]] == ["France", "Germany", "Japan"]
    assert all(text[t["start"] : t["end"]] == t["text"] for t in record["tokens"])
    assert empty == {"text": " ", "tokens": [], "spans": []}


def test_raising_a_threshold_never_adds_a_mention(tagger, sample_dev):
    kept = [spans(tagger.tag(sample_dev, threshold=value)) for value in (0, 0.6, 0.95)]
    assert kept[0] > kept[1] > kept[2]


def test_a_types_threshold_leaves_other_types_alone(tagger, sample_dev):
    dropped = spans(tagger.tag(sample_dev)) - spans(tagger.tag(sample_dev, threshold={"ORG": 0.9}))
    assert {label for *_, label in dropped} == {"ORG"}


def test_a_threshold_keeps_the_very_score_that_was_printed(tagger):
    [span] = tagger.tag([["in", "France"]])[0]["spans"]
    assert tagger.tag([["in", "France"]], threshold=span["score"])[0]["spans"] == [span]


def test_decomposed_accents_are_tagged_as_composed_ones_are(tagger):
    text = "José Müller-Éluard flew to Côte d'Ivoire."
    records = tagger.tag([text, unicodedata.normalize("NFD", text)])
    composed, decomposed = (
        [(s["token_start"], s["token_end"], s["label"], round(s["score"], 4)) for s in r["spans"]]
        for r in records
    )
    assert composed and composed == decomposed
    assert records[1]["tokens"][0]["text"] == "Jose\u0301"
