import pytest

from hpner.evaluation.measures.counts import Counts
from hpner.evaluation.measures.findings import judge
from hpner.evaluation.measures.intervals import Resampler, interval
from hpner.evaluation.measures.selection import best_f1_at, nearest_at
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Mention, Sentence

SETTINGS = [Counts(90, 10, 10), Counts(76, 4, 24), Counts(49, 1, 51), Counts(0, 0, 100)]


@pytest.mark.parametrize(
    ("level", "chosen"), [(0.9, 0), (0.91, 1), (0.95, 1), (0.96, 2), (1, None)]
)
def test_the_papers_rule_takes_the_best_f1_that_reaches_the_level(level, chosen):
    assert best_f1_at(SETTINGS, level) == chosen


def test_the_nearest_setting_is_the_most_precise_when_none_reaches_the_level():
    assert [nearest_at(SETTINGS, level) for level in (0.94, 0.99)] == [1, 2]


def test_errors_that_cluster_in_documents_widen_an_interval():
    def width(is_marked):
        mention = (Mention(0, 0, "ORG"),)
        sentences = [Sentence(("a",), mention * is_marked(n), document=n // 10) for n in range(400)]
        table = MentionTable.of(sentences)
        found = interval(Resampler(sentences).count(judge(table, table)))
        assert found.estimate == 40
        return found.high - found.low

    assert width(lambda n: n % 10 == 0) == 0
    assert 60 <= width(lambda n: n < 40) <= 90  # 4 of 40 documents: 3.92 × 10 × √3.6 is 74
