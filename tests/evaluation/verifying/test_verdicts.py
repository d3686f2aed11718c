from itertools import combinations

import numpy as np
import pytest
from scipy.stats import hypergeom

from hpner.evaluation.verifying import bounds
from hpner.evaluation.verifying.sampling import thresholds_among
from hpner.evaluation.verifying.verdicts import Tally


def tally(scores, is_right, drawn, risk=0.1):
    scores, is_right = np.array(scores), np.array(is_right)
    thresholds = thresholds_among(scores.tolist(), len(drawn))
    return Tally.of(thresholds, scores[list(drawn)], is_right[list(drawn)], risk)


def just_short(mentions, percent):
    """Marks in falling order of score, with which every threshold lacks one right mention."""
    wrong = [(100 - percent) * kept // 100 + 1 for kept in range(1, mentions + 1)]
    return np.diff(wrong, prepend=0) == 0


@pytest.mark.parametrize(("total", "marked", "percent"), [(1000, 400, 95), (50_000, 90, 80)])
def test_a_single_threshold_gets_the_exact_hypergeometric_test(total, marked, percent):
    [most] = bounds.most_wrong(np.array([total]), np.array([marked]), percent / 100, 0.1)
    too_many = (100 - percent) * total // 100 + 1
    passing, failing = hypergeom.cdf([most, most + 1], total, too_many, marked)
    assert passing <= 0.1 * bounds.RISK_SHARE < failing


def test_among_all_the_samples_of_a_flat_curve_at_most_the_risk_give_a_promise():
    scores, is_right = np.linspace(1, 0.1, 15), just_short(15, 70)
    samples = [tally(scores, is_right, drawn, 0.3) for drawn in combinations(range(15), 12)]
    assert 0 < np.mean([each.loosest(0.7) is not None for each in samples]) <= 0.3


def test_trying_many_thresholds_is_paid_for_and_no_more():
    scores, is_right = np.linspace(1, 0, 600).round(2), just_short(600, 80)
    random = np.random.default_rng(0)
    samples = [tally(scores, is_right, random.choice(600, 100, False), 0.3) for _ in range(200)]
    assert 0.15 < np.mean([each.loosest(0.8) is not None for each in samples]) <= 0.3


def test_where_everything_is_marked_the_loosest_threshold_that_reaches_the_precision_is_chosen():
    is_right = [False] + [True] * 189 + [False] * 9 + [True] + [False] * 100
    counted = tally(np.linspace(1, 0, 300), is_right, range(300))
    assert counted.at(counted.loosest(0.95)).total == 200  # 190 right of 200, exactly
    assert counted.loosest(0.999) is None and counted.marks_needed(0.999) is None


def test_no_threshold_parts_equal_scores():
    scores = [0.9] * 300 + [0.5] * 300 + [0.5 - 1e-12] * 5
    for marks in (100, 1000):
        thresholds = thresholds_among(scores, marks)
        assert thresholds.kept[0] == 300 and thresholds.total == 605
        assert [sum(s >= t for s in scores) for t in thresholds.values] == list(thresholds.kept)


def test_a_few_lucky_mentions_are_not_a_promise():
    is_right = [True] * 2 + [False] * 198
    assert tally(np.linspace(1, 0, 200), is_right, range(0, 40)).loosest(0.9) is None


def test_too_few_marks_say_what_they_support_and_how_many_would_do():
    def all_right(marks):
        return tally([0.5] * 100_000, [True] * 100_000, range(marks))

    few = all_right(30)
    assert few.loosest(0.99) is None
    assert few.highest() == bounds.best_on_a_large_collection(30, 0.1) == 0.917
    assert all_right(few.marks_needed(0.99)).loosest(0.99) == 0
