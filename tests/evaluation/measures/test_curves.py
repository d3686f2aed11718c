from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hpner.evaluation.measures.counts import count
from hpner.evaluation.measures.curves import curve
from hpner.evaluation.measures.findings import judge
from hpner.text.mention_table import MentionTable
from tests.examples import gold_and_predicted_tags, table, tagged

GOLD = table(*((token, token, "ORG") for token in (0, 1, 3, 9)))
SCORED = table(*((token, token, "ORG", s) for token, s in enumerate([0.9, 0.8, 0.8, 0.5, 0.2])))


@given(gold_and_predicted_tags(), st.integers(0, 99))
def test_every_point_is_what_its_threshold_gives(tags, seed):
    gold, predicted = (MentionTable.of([tagged(s) for s in side]) for side in tags)
    scores = np.random.default_rng(seed).choice([0.2, 0.5, 0.9, 1.0], len(predicted))
    predicted = replace(predicted, score=scores)
    points = curve(judge(gold, predicted).of_type("ORG"))
    distinct = set(scores[predicted.type == "ORG"]) if "ORG" in gold.type else set()
    assert points.threshold.tolist() == sorted(distinct, reverse=True)
    for threshold, *figures in zip(points.threshold, points.precision, points.recall, strict=True):
        kept = count(judge(gold, predicted.thresholded({"ORG": threshold})).of_type("ORG"))
        assert figures == [kept.precision, kept.recall]


def test_matching_takes_the_most_recall_even_past_a_dip():
    assert curve(judge(GOLD, SCORED)).at_precision(0.75) == (0.5, 0.75, 0.75)


def test_matching_adds_no_false_mention_that_buys_no_recall():
    assert curve(judge(GOLD, SCORED)).at_precision(0.5).threshold == 0.5


def test_matching_cannot_part_equal_scores():
    assert curve(judge(GOLD, SCORED)).at_precision(1.0) == (0.9, 1.0, 0.25)


def test_a_precision_out_of_reach_has_no_point():
    assert curve(judge(GOLD, table((2, 2, "ORG", 0.9)))).at_precision(0.5) is None


def test_a_small_beta_chooses_precision_and_a_large_one_recall():
    points = curve(judge(GOLD, SCORED))
    assert [points.at_best_f(beta).threshold for beta in (0.1, 1, 10)] == [0.9, 0.5, 0.5]
    assert points.at_best_f(least_precision=0.8).threshold == 0.9
