import numpy as np
import pytest
from hypothesis import given
from seqeval.metrics import classification_report
from seqeval.metrics.sequence_labeling import get_entities

from hpner.evaluation.measures import counts
from hpner.evaluation.measures.curves import curve
from hpner.evaluation.measures.findings import FALSE_NEGATIVES, FALSE_POSITIVES, Kind, judge
from hpner.text.mention_table import MentionTable
from tests.examples import gold_and_predicted_tags, table, tagged
from tests.tangles import TYPES, as_set, tangled


def judged(tags):
    return judge(*(MentionTable.of([tagged(sentence) for sentence in side]) for side in tags))


@pytest.mark.parametrize(
    ("predicted", "kinds"),
    [
        ((3, 5, "ORG"), [Kind.CORRECT]),
        ((3, 5, "LOC"), [Kind.WRONG_TYPE, Kind.OVERLAPPED]),
        ((3, 6, "ORG"), [Kind.SPAN_TOO_LONG, Kind.OVERLAPPED]),
        ((4, 4, "ORG"), [Kind.SPAN_TOO_SHORT, Kind.OVERLAPPED]),
        ((5, 6, "ORG"), [Kind.SPAN_SHIFTED, Kind.OVERLAPPED]),
        ((2, 3, "LOC"), [Kind.WRONG_TYPE_AND_SPAN, Kind.OVERLAPPED]),
        ((6, 7, "ORG"), [Kind.SPURIOUS, Kind.MISSED]),
    ],
)
def test_each_kind_of_error(predicted, kinds):
    assert judge(table((3, 5, "ORG")), table(predicted)).kind.tolist() == kinds


def test_a_mention_over_two_gold_ones_is_judged_against_that_of_its_type():
    findings = judge(table((0, 3, "LOC"), (4, 4, "ORG")), table((0, 4, "ORG")))
    assert findings.kind.tolist() == [Kind.SPAN_TOO_LONG, Kind.OVERLAPPED, Kind.OVERLAPPED]


def test_precision_with_no_predictions_is_undefined():
    found = counts.count(judge(table((0, 0, "ORG")), table()))
    assert (found.precision, found.recall, found.f1) == (None, 0, 0)


def test_confusions_go_from_the_gold_type_to_the_predicted():
    findings = judge(table((0, 0, "LOC"), (2, 3, "LOC")), table((0, 0, "ORG"), (2, 2, "ORG")))
    assert counts.confusions(findings) == {("LOC", "ORG"): 2}


def test_recall_by_length_goes_by_the_gold_mentions_length():
    gold = table((0, 0, "ORG"), (1, 1, "ORG"), (2, 3, "ORG"), (5, 12, "ORG"))
    rows = counts.recall_by_length(judge(gold, table((0, 0, "ORG"), (2, 2, "ORG"), (5, 12, "ORG"))))
    assert [(row.gold, row.share, row.recall) for row in rows] == [
        (2, 0.5, 0.5), (1, 0.25, 0), (0, 0, None), (0, 0, None), (1, 0.25, 1),
    ]  # fmt: skip


@given(gold_and_predicted_tags())
def test_figures_equal_seqevals(tags):
    findings = judged(tags)
    if not len(findings.kind):
        assert not any(map(get_entities, tags))
        return
    report = classification_report(*tags, output_dict=True, zero_division=0)
    for type_ in (None, *set(findings.type.tolist())):
        ours, theirs = counts.count(findings.of_type(type_)), report[type_ or "micro avg"]
        expected = [theirs[key] for key in ("precision", "recall", "f1-score", "support")]
        assert np.allclose(
            [ours.precision or 0, ours.recall or 0, ours.f1, ours.tp + ours.fn], expected
        )


@given(gold_and_predicted_tags())
def test_error_kinds_sum_to_false_positives_and_false_negatives(tags):
    gold, predicted = (set(get_entities(side)) for side in tags)
    kinds = counts.error_kinds(judged(tags))
    assert sum(kinds[kind] for kind in FALSE_POSITIVES) == len(predicted - gold)
    assert sum(kinds[kind] for kind in FALSE_NEGATIVES) == len(gold - predicted)


def tokens_of(place):
    return set() if isinstance(place, str) else set(range(place[0], place[1] + 1))


def plain_kind(mention, gold):
    """The kinds that the docs allow for a predicted mention. Gold ones may tie as its partner."""
    index, place, type_ = mention
    if mention in gold or isinstance(place, str):
        return {Kind.CORRECT if mention in gold else Kind.INVENTED}
    ours = tokens_of(place)
    near = [(tokens_of(p), t) for i, p, t in gold if i == index and ours & tokens_of(p)]
    of_its_type = [theirs for theirs, t in near if t == type_]
    if not near:
        return {Kind.SPURIOUS}
    if any(theirs == ours for theirs, _ in near):
        return {Kind.WRONG_TYPE}
    if not of_its_type:
        return {Kind.WRONG_TYPE_AND_SPAN}
    most = max(len(ours & theirs) for theirs in of_its_type)
    by_relation = {(True, False): Kind.SPAN_TOO_LONG, (False, True): Kind.SPAN_TOO_SHORT}
    return {
        by_relation.get((ours > theirs, ours < theirs), Kind.SPAN_SHIFTED)
        for theirs in of_its_type
        if len(ours & theirs) == most
    }


@given(tangled(), tangled())
def test_overlapping_and_invented_mentions_get_the_kinds_that_plain_sets_give(ours, theirs):
    gold = {mention for mention in as_set(ours) if tokens_of(mention[1])}
    predicted = as_set(theirs)
    expected = {mention: plain_kind(mention, gold) for mention in predicted}
    for index, place, type_ in gold - predicted:
        is_touched = any(
            i == index and tokens_of(p) & tokens_of(place) for i, p, _ in predicted - gold
        )
        expected[index, place, type_] = {Kind.OVERLAPPED if is_touched else Kind.MISSED}

    findings = judge(MentionTable.of(ours), MentionTable.of(theirs))
    assert len(findings.kind) == len(expected)
    for key, kind in zip(findings.mention_keys(), findings.kind, strict=True):
        index, first, length, type_, string = key
        assert kind in expected[index, (first, first + length - 1) if length else string, type_]


@given(tangled(most_invented=0), tangled())
def test_each_point_of_a_curve_over_overlapping_mentions_is_that_of_plain_sets(ours, theirs):
    findings = judge(MentionTable.of(ours), MentionTable.of(theirs))
    for type_ in TYPES:
        gold = {mention for mention in as_set(ours) if mention[2] == type_}
        found = curve(findings.of_type(type_))
        for threshold, precision, recall in map(found.point, range(len(found.kept))):
            kept = {mention for mention in as_set(theirs, threshold) if mention[2] == type_}
            assert precision == len(kept & gold) / len(kept)
            assert recall == len(kept & gold) / len(gold)
