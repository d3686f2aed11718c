import pytest

from hpner.evaluation.measures.findings import judge
from hpner.evaluation.measures.search import Query, search
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Mention, Sentence

TEXTS = ["Kestrel Rail grew", "Århus won", "nothing here", "Varga spoke"]


def labelled(*mentions):
    pairs = zip(TEXTS, mentions, strict=True)
    return [Sentence(tuple(text.split()), (Mention(*m),) if m else ()) for text, m in pairs]


GOLD = labelled((0, 1, "ORG"), (0, 0, "ORG"), None, (0, 0, "PER"))
MODELS = [
    labelled((0, 1, "ORG"), (0, 0, "LOC"), None, (0, 0, "PER")),
    labelled(None, (0, 0, "LOC"), None, (0, 0, "PER")),
]


@pytest.mark.parametrize(
    ("query", "only", "expected"),
    [
        (Query(), None, [0, 1]),
        (Query(), 0, [1]),
        (Query(type="PER"), None, []),
        (Query(type="PER", kind="correct"), None, [3]),
        (Query(type="ORG", kind="missed"), None, [0]),
        (Query(type="ORG", length="2"), None, [0]),
        (Query(type="LOC", kind="confused type", gold_type="ORG"), None, [1]),
        (Query(type="LOC", kind="confused type", gold_type="PER"), None, []),
        (Query(words="WON a\u030arhus"), None, [1]),
        (Query(words="railgrew"), None, []),
        (Query(words="rai"), None, []),
        (Query(words=".*"), None, []),
        (Query(disagree=True), None, [0]),
        (Query(kind="anything"), None, [0, 1, 2, 3]),
        (Query(kind="anything", words="here"), None, [2]),
    ],
)
def test_filters(query, only, expected):
    findings = [judge(MentionTable.of(GOLD), MentionTable.of(model)) for model in MODELS]
    assert search(GOLD, findings, query, only).sentences == expected


def test_a_mention_that_several_models_get_wrong_counts_once():
    findings = [judge(MentionTable.of(GOLD), MentionTable.of(model)) for model in MODELS]
    false = Query(kind="false mention")
    assert [search(GOLD, findings, false, only).mention_count for only in (0, 1, None)] == [1, 1, 1]
    assert search(GOLD, findings, Query(), None).mention_count == 3
