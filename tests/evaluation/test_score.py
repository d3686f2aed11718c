import json
import shlex
from dataclasses import replace

import pytest
from hypothesis import given
from seqeval.metrics import classification_report

import hpner
from hpner.corpus.reading.labelled_text import sentences_with
from hpner.corpus.reading.options import ReadOptions
from hpner.evaluation.measures.pairing import Labelled, pair
from hpner.evaluation.score import score, standard_report
from hpner.text.sentences import Invented, Mention, Sentence, Span
from hpner.text.splitting.splitter import Splitter
from hpner.text.splitting.typed import typed
from tests.cli.runner import run
from tests.examples import gold_and_predicted_tags, tagged
from tests.tangles import as_set, keys, tangled

GOLD = "Ilse B-PER\nleft O\nOslo B-LOC\nfor O\nKestrel B-ORG\n"
THEIRS = GOLD.replace("PER", "PERSON").replace("LOC", "GPE")


def counts(scores):
    return tuple(scores["overall"][key] for key in ("tp", "fp", "fn"))


def report(gold, predicted):
    text = standard_report(score(gold, predicted, ReadOptions(), {}))
    return [line.split() for line in text.splitlines()]


@pytest.mark.filterwarnings("ignore:.*types that the gold lacks")
@pytest.mark.parametrize("is_raw", [False, True])
@given(tangled(most_invented=0), tangled())
def test_the_counts_are_those_of_plain_sets(is_raw, gold, predicted):
    ours, theirs = as_set(gold), as_set(predicted)
    scores = hpner.score(gold, typed(predicted, Splitter()) if is_raw else predicted)
    assert counts(scores) == (len(ours & theirs), len(theirs - ours), len(ours - theirs))
    assert sum(scores["invented"].values()) == sum(len(each.invented) for each in predicted)


def test_nested_mentions_match_themselves_in_whatever_order_and_count_once():
    outer, inner = Mention(0, 2, "ORG"), Mention(2, 2, "LOC")
    sentences = [Sentence(("Bank", "of", "Oslo"), (inner, outer, inner))]
    assert counts(hpner.score(sentences, sentences)) == (2, 0, 0)
    assert ["micro", "avg", "100.00", "100.00", "100.00", "2"] in report(sentences, sentences)


def test_an_invented_string_follows_its_record_onto_gold_that_is_split_otherwise():
    gold = sentences_with("Ilse left Oslo. Rain fell and Varga came.", [], 0)
    texts = {"Ilse left": "Ann", "Oslo. Rain fell": "Bo", "and Varga came.": "Cy"}
    predicted = []
    for text, string in texts.items():
        first, *rest = sentences_with(text, [Span(0, len(text.split()[0]), "X", 1)], 0)
        predicted += [replace(first, invented=(Invented(string, "X"),)), *rest]
    paired = pair(Labelled("gold", gold), Labelled("theirs", predicted))
    places = [(index, place) for index, place, _ in keys(paired.mentions)]
    assert places == [(0, "Ann"), (0, "Bo"), (0, (0, 0)), (0, (2, 3)), (1, "Cy"), (1, (2, 2))]


def test_the_table_counts_invented_strings_in_a_column_of_their_own():
    gold = [Sentence(("Ilse",), (Mention(0, 0, "PER"),))]
    lines = report(gold, [replace(gold[0], invented=(Invented("Zed", "PER"), Invented("Z", "X")))])
    assert lines[0][-1] == "invented" and "invented" not in report(gold, gold)[0]
    assert lines[1:3] == [
        ["PER", "50.00", "100.00", "66.67", "1", "1"],
        ["X", "0.00", "-", "0.00", "0", "1"],
    ]


@given(gold_and_predicted_tags())
def test_the_tables_averages_are_seqevals(tags):
    lines = report(*([tagged(sentence) for sentence in side] for side in tags))
    if len(lines) > 1:
        theirs = classification_report(*tags, output_dict=True, zero_division=0)
        for name, _, *figures, support in lines[-2:]:
            *ratios, expected_support = theirs[f"{name} avg"].values()
            assert [float(f) for f in figures] == pytest.approx(
                [100 * r for r in ratios], abs=0.006
            )
            assert int(support) == expected_support


@pytest.mark.parametrize("given_map", [[], ["--map", "GPE=place"]])
def test_the_map_that_is_advised_makes_the_types_meet(write, given_map):
    files = write(GOLD, "gold"), write(THEIRS, "theirs")
    said = run("score", *files, *given_map).err
    assert "2 of the 3 predicted mentions have types that the gold lacks" in said
    advice = shlex.split(said.partition("; try ")[2])
    assert advice == ["--map", "GPE=LOC,PERSON=PER"]
    result = run("score", *files, *advice, "--json")
    assert (counts(json.loads(result.out)), result.err) == ((3, 0, 0), "")


def test_a_stray_type_among_types_that_meet_brings_no_advice(write):
    assert run("score", write(GOLD, "gold"), write(GOLD.replace("ORG", "MISC"))).err == ""


@pytest.mark.parametrize(("others", "is_advised"), [("GPE", True), ("LOC", False)])
def test_a_frequent_stray_type_is_advised_on_if_the_golds_is_never_predicted(
    write, others, is_advised
):
    text = f"{GOLD}\n" * 12
    theirs = text.replace("LOC", "GPE", 6).replace("LOC", others)
    said = run("score", write(text, "gold"), write(theirs)).err
    assert ("try --map GPE=LOC" in said) == is_advised


def test_types_renames_and_drops_only_the_predictions_and_names_a_misspelt_one(write):
    files = write(GOLD, "gold"), write(THEIRS, "theirs")
    assert counts(hpner.score(*files, types={"PERSON": "PER", "GPE": None})) == (2, 0, 1)
    with pytest.warns(UserWarning, match="--map names GEP, but the predictions have GPE"):
        hpner.score(*files, types={"PERSON": "PER", "GEP": "LOC"})


def test_a_file_of_nested_and_crossing_spans_is_kept_whole_by_score_tune_and_convert(write):
    spans = [[0, 12, "ORG"], [8, 12, "LOC"], [8, 12, "ORG"], [8, 24, "EVENT"], [19, 24, "X"]]
    record = {"text": "Bank of Oslo fell. Rates rose.", "label": spans}
    file = write(json.dumps(record), "nested.jsonl")
    assert counts(hpner.score(file, file, overlaps="keep")) == (5, 0, 0)
    converted = write(run("convert", file, "--overlaps", "keep").out, "converted.jsonl")
    assert counts(hpner.score(file, converted, overlaps="keep")) == (5, 0, 0)
    tuned = hpner.tune(converted, file, 0.9, type="ORG", overlaps="keep")
    assert tuned["by_type"]["ORG"]["face_value"] == {"threshold": 0, "precision": 1, "recall": 1}
    refused = run("convert", file, "--overlaps", "keep", "--to", "conll")
    assert (refused.status, refused.out) == (1, "") and "mentions that overlap" in refused.err
