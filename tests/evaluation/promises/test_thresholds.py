import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from hpner.evaluation.measures.auditing import precision_interval
from hpner.evaluation.measures.calibration import calibration, reliability
from hpner.evaluation.measures.curves import curve
from hpner.evaluation.measures.doubtful_gold import doubts
from hpner.evaluation.measures.error_clusters import effective_sizes, share_interval, wilson
from hpner.evaluation.measures.findings import Findings, Kind, judge
from hpner.evaluation.measures.intervals import Resampler, interval
from hpner.evaluation.measures.slices import sliced
from hpner.evaluation.promises.evidence import Sample
from hpner.evaluation.promises.thresholds import Promiser
from hpner.text.mention_table import MentionTable
from hpner.text.seen import Seen
from hpner.text.sentences import Mention, Sentence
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


def promiser(rows, document, risk=RISK):
    sample = Sample(np.ones(len(document), bool), document, True, 0, 0, 0)
    return Promiser(rows if isinstance(rows, list) else [rows], sample, risk)


def test_promises_hold_on_clustered_errors_where_face_value_and_independence_fail():
    thresholds = []
    for seed in range(200):
        rows, document = clustered(seed)
        ours, naive = (promiser(rows, d).threshold(WANTED) for d in (document, rows.sentence))
        thresholds.append([ours or 1, curve(rows).at_precision(WANTED).threshold, naive or 1])
    ours, face_value, independent = ((np.array(thresholds) + 1) / 2 < WANTED).mean(axis=0)
    assert ours <= RISK < 0.15 < independent < 0.4 < face_value
    assert np.median(thresholds, axis=0)[0] < 0.9  # the best is 0.8, and 1 promises nothing


@pytest.mark.parametrize("risk", [0.3, 0.1, 0.02])
def test_a_curve_just_under_the_precision_is_seldom_promised(risk):
    random, promises = np.random.default_rng(0), 0
    for _ in range(1500):
        rows = findings(random.random(800) < WANTED - 0.001, random.random(800))
        promises += promiser(rows, rows.sentence // 4, risk).threshold(WANTED) is not None
    assert risk / 5 < promises / 1500 <= risk


@given(
    st.integers(0, 99),
    st.integers(12, 80),
    st.lists(st.floats(0.5, 0.99), min_size=2, max_size=2).map(sorted),
    st.lists(st.floats(0.0001, 0.5), min_size=2, max_size=2).map(sorted),
)
def test_a_lower_precision_or_confidence_never_gives_a_stricter_threshold(
    seed, documents, precisions, risks
):
    rows, document = clustered(seed, documents)

    def threshold(wanted, risk):
        found = promiser(rows, document, risk).threshold(wanted)
        return 2 if found is None else found

    (lower, higher), (surer, riskier) = precisions, risks
    assert threshold(lower, surer) <= threshold(higher, surer) >= threshold(higher, riskier)


@given(st.integers(0, 99))
def test_the_precision_offered_can_be_promised(seed):
    found = promiser(*clustered(seed, 40))
    assert found.threshold(found.offer()) is not None


def test_a_promise_must_hold_in_every_form():
    scores, document = np.linspace(1, 0.01, 600), np.arange(600) // 3
    tokens, text = (findings(np.arange(600) < right, scores) for right in (500, 300))
    alone, both = (promiser(forms, document).threshold(0.95) for forms in (tokens, [tokens, text]))
    assert (scores >= alone).sum() > 490 and 290 < (scores >= both).sum() <= 315


@pytest.mark.parametrize(
    ("document", "is_promised"),
    [
        (np.arange(200) // 20, True),
        (np.arange(200) % 9, False),
        (np.arange(200).clip(max=30), False),
    ],
    ids=["ten", "nine", "one holds most"],
)
def test_a_promise_takes_mentions_from_ten_documents(document, is_promised):
    rows = findings(np.ones(200, bool), np.full(200, 0.9))
    assert (promiser(rows, document).threshold(0.5) is not None) == is_promised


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


def test_with_no_error_and_one_score_a_promise_takes_the_rule_of_threes_mentions():
    def flawless(size):
        return promiser(findings(np.ones(size, bool), np.full(size, np.nan)), np.arange(size))

    assert flawless(45).threshold(0.95) == 0  # 0.95 ** 45 is just under 0.1
    few = flawless(20)
    assert few.threshold(0.891) is not None and few.threshold(0.892) is None
    assert few.data_needed(0.95) == 3


def test_no_amount_of_data_is_offered_for_a_precision_that_no_threshold_has():
    rows = findings(np.arange(400) % 2 == 0, np.full(400, 0.7))
    assert promiser(rows, np.arange(400)).data_needed(0.9) is None


def test_the_paired_test_calls_a_model_itself_and_finds_a_planted_difference():
    rows, document = clustered(0)
    resampler = Resampler([Sentence(("a",), document=int(number)) for number in document])
    weakened = np.where(np.random.default_rng(1).random(len(document)) < 0.3, 0.6, rows.score)
    worse = findings(rows.kind == Kind.CORRECT, weakened)
    ours, again, theirs = (resampler.recall_at(each, WANTED) for each in (rows, rows, worse))
    assert ours[0] == curve(rows).at_precision(WANTED).recall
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


def test_closely_spaced_scores_can_still_be_promised():
    rows = findings(np.arange(600) < 500, 1 - np.arange(600) * 1e-6)
    threshold = promiser(rows, np.arange(600) // 3).threshold(0.95)
    assert 500 <= (rows.score >= threshold).sum() <= 526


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
