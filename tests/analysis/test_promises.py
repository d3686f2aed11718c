import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from hpner.analysis.auditing import precision_interval
from hpner.analysis.calibration import calibration, reliability
from hpner.analysis.clusters import effective_sizes, share_interval, wilson
from hpner.analysis.doubts import doubts
from hpner.analysis.findings import Findings, Kind, judge
from hpner.analysis.intervals import Resampler, interval
from hpner.analysis.promises import Promiser
from hpner.analysis.seen import Seen, are_fresh
from hpner.analysis.slices import sliced
from hpner.corpus.sentences import Mention, Sentence
from hpner.corpus.table import MentionTable
from tests.examples import table

WANTED, RISK = 0.9, 0.1


def findings(is_right, scores, sentence=None):
    size = len(scores)
    sentence = np.arange(size) if sentence is None else sentence
    kinds, types = np.where(is_right, Kind.CORRECT, Kind.SPURIOUS), np.full(size, "X")
    return Findings(kinds, sentence, np.zeros(size, int), np.ones(size, int), types, types, scores)


def clustered(seed, documents=300):
    """A name recurs in its document, always with the same fate. It is right with chance `score`.

    Scores are uniform from 0.6 to 1, so the true precision over a threshold t is (t + 1) / 2.
    """
    random = np.random.default_rng(seed)
    scores = random.uniform(0.6, 1, 3 * documents)
    is_right, repeats = random.random(len(scores)) < scores, random.integers(1, 8, len(scores))
    document = np.repeat(np.arange(len(scores)) // 3, repeats)
    return findings(np.repeat(is_right, repeats), np.repeat(scores, repeats)), document


def test_promises_hold_on_clustered_errors_where_face_value_and_independence_fail():
    thresholds = []
    for seed in range(200):
        rows, document = clustered(seed)
        promiser, naive = (Promiser.of(rows, d, RISK) for d in (document, 3 * rows.sentence))
        points = (
            promiser.promised(WANTED),
            promiser.curve.at_precision(WANTED),
            naive.promised(WANTED),
        )
        thresholds.append([point.threshold if point else 1 for point in points])
    ours, face_value, independent = ((np.array(thresholds) + 1) / 2 < WANTED).mean(axis=0)
    assert ours <= RISK < 0.15 < independent < 0.4 < face_value
    assert np.median(thresholds, axis=0)[0] < 0.9  # the best is 0.8, and 1 promises nothing


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 4)), min_size=1, max_size=25))
def test_each_prefix_has_the_effective_size_of_its_definition(trials):
    hits, document = map(np.array, zip(*trials, strict=True))
    for size, found in enumerate(effective_sizes(hits, document), start=1):
        share, own = hits[:size].mean(), set(document[:size])
        squares = sum((hits[:size] - share)[document[:size] == d].sum() ** 2 for d in own)
        variance = squares * len(own) / max(len(own) - 1, 1) / size**2
        expected = min(size, share * (1 - share) / variance) if variance > 1e-12 else size
        assert found == pytest.approx(expected)


def test_wilsons_interval_is_scipys():
    expected = stats.binomtest(45, 50).proportion_ci(method="wilson")
    assert np.ravel(wilson(np.array([0.9]), np.array([50.0]))) == pytest.approx(tuple(expected))


def test_with_no_error_a_promise_takes_the_rule_of_threes_mentions():
    def promiser(size):
        return Promiser.of(
            findings(np.ones(size, bool), np.linspace(0.5, 1, size)), np.arange(size), RISK
        )

    assert promiser(45).promised(0.95).threshold == 0  # 0.95 ** 45 is just under 0.1
    few = promiser(20)
    assert (few.promised(0.95), few.highest_under(0.95), few.data_needed(0.95)) == (None, 0.891, 3)


def test_no_amount_of_data_is_offered_for_a_precision_that_no_threshold_has():
    rows = findings(np.arange(400) % 2 == 0, np.full(400, 0.7))
    assert Promiser.of(rows, np.arange(400), RISK).data_needed(0.9) is None


def test_the_paired_test_calls_a_model_itself_and_finds_a_planted_difference():
    rows, document = clustered(0)
    resampler = Resampler([Sentence(("a",), document=int(number)) for number in document])
    weakened = np.where(np.random.default_rng(1).random(len(document)) < 0.3, 0.6, rows.score)
    worse = findings(rows.kind == Kind.CORRECT, weakened)
    ours, again, theirs = (resampler.recall_at(each, WANTED) for each in (rows, rows, worse))
    assert ours[0] == Promiser.of(rows, document, RISK).curve.at_precision(WANTED).recall
    assert interval(ours - again) == (0, 0, 0) and not interval(ours - again).excludes_zero
    assert interval(ours - theirs).low > 0


@pytest.mark.parametrize("right", [160, 190, 199])
def test_an_audits_interval_covers_the_truth_in_95_samples_of_100(right):
    ends = {found: precision_interval(found, 50, 200, 0.95) for found in range(51)}
    covered = [found for found, (low, high) in ends.items() if low <= right / 200 <= high]
    assert stats.hypergeom.pmf(covered, 200, right, 50).sum() >= 0.95
    assert ends[47][1] - ends[47][0] < 0.16 and precision_interval(47, 50, 50, 0.95) == (0.94, 0.94)


def test_calibration_undoes_overconfidence():
    random = np.random.default_rng(0)
    chances = random.uniform(0.05, 0.95, 5_000)
    rows = findings(random.random(5_000) < chances, chances**3 / (chances**3 + (1 - chances) ** 3))
    fitted = calibration(rows)
    assert fitted == pytest.approx((1 / 3, 0), abs=0.06)
    raw, calibrated = (np.abs(np.subtract(*reliability(rows, c)[:2])).max() for c in (None, fitted))
    assert calibrated < 0.05 < 0.15 < raw


def test_a_stock_sentence_does_not_make_a_document_known_and_splitting_does_not_hide_one():
    seen = Seen.of([Sentence(("Reuters", "1996")), Sentence(("A", "T-cell", "grew"))], [])
    stock, fresh = (
        Sentence(("Reuters", "1996")),
        Sentence(("Something", "quite", "new", "here", ".")),
    )
    split = Sentence(("A", "T", "-", "cell", "grew"))

    def kept(*documents):
        numbers = np.repeat(np.arange(len(documents)), [*map(len, documents)])
        keep, whole = are_fresh(
            [s for document in documents for s in document], numbers, seen.train
        )
        return keep.sum(), whole

    assert kept([stock, *[fresh] * 10], [split, stock]) == (11, 1)
    assert kept([split, fresh, fresh]) == (2, 0)


def test_closely_spaced_scores_can_still_be_promised():
    rows = findings(np.arange(600) < 500, 1 - np.arange(600) * 1e-6)
    point = Promiser.of(rows, np.arange(600) // 3, RISK).promised(0.95)
    assert point.recall == 1 and 500 <= (rows.score >= point.threshold).sum() <= 526


def test_one_document_is_one_trial():
    is_hit = np.arange(200) % 4 > 0
    (low, high), (least, most) = (
        share_interval(is_hit, d) for d in (np.arange(200), np.zeros(200, int))
    )
    assert least < 0.2 < 0.68 < low < high < 0.81 < most


def test_slices_part_the_mentions():
    sentence = Sentence(("Oslo", "NATO", "gout", "7"), tuple(Mention(n, n, "X") for n in range(4)))
    rows = judge(MentionTable.of([sentence]), table((0, 0, "X")))
    seen = Seen.of([Sentence(("NATO",), (Mention(0, 0, "Y"),))], []).mentions
    found = {
        name: own.first.tolist()
        for _, name, own in sliced(rows, [sentence], seen)
        if len(own.first)
    }
    cases = {"capitalized": [0], "all capitals": [1], "lower case": [2], "other": [3]}
    assert found == {"seen": [1], "unseen": [0, 2, 3], **cases, "1 to 10 tokens": [0, 1, 2, 3]}


def test_gold_is_doubted_most_where_sure_models_agree():
    gold = table((0, 0, "PER"), (2, 2, "LOC"))
    one = table((0, 0, "ORG", 0.9), (2, 2, "LOC", 1.0), (4, 4, "ORG", 0.99))
    ranked = doubts([judge(gold, one), judge(gold, table((0, 0, "ORG", 0.7)))])
    assert [(d.first, d.support, d.gold_type) for d in ranked] == [(0, 0.8, "PER"), (4, 0.495, "")]
