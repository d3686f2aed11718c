import numpy as np
from hypothesis import given

from hpner.decoding.decodes import FixedMentions
from hpner.decoding.pool import Pool
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Invented, Mention, Sentence
from tests.tangles import as_set, keys, tangled


def table(*by_sentence):
    return MentionTable.of([Sentence(tuple("abcdef"), tuple(each)) for each in by_sentence])


def rows(mentions):
    return [(int(mentions.sentence[row]), mentions.mention(row)) for row in range(len(mentions))]


def test_a_union_holds_each_candidate_once_in_text_order_even_if_they_overlap():
    short, long = Mention(1, 1, "X"), Mention(0, 2, "X")
    union = MentionTable.union([table([short], [short]), table([long], [short])])
    assert rows(union) == [(0, long), (0, short), (1, short)]


def test_of_candidates_that_overlap_the_best_stays_and_frees_what_the_loser_covered():
    best, loser, freed = Mention(0, 1, "X", 0.9), Mention(1, 3, "X", 0.8), Mention(3, 3, "X", 0.1)
    kept = table([best, loser, freed], [loser]).without_overlaps()
    assert rows(kept) == [(0, best), (0, freed), (1, loser)]


def test_a_threshold_keeps_its_own_score_and_leaves_other_types_alone():
    at, under, other = Mention(0, 0, "X", 0.5), Mention(1, 1, "X", 0.4), Mention(2, 2, "Y", 0.1)
    kept = table([at, under, other, Mention(3, 3, "X")]).thresholded({"X": 0.5})
    assert rows(kept) == [(0, at), (0, other)]


@given(tangled())
def test_sentences_come_back_from_their_table_whole(sentences):
    others = [Sentence(s.tokens, invented=(Invented("stale", "X"),)) for s in sentences]
    assert MentionTable.of(sentences).onto(others) == sentences


@given(tangled(), tangled())
def test_a_union_and_a_search_among_rows_are_those_of_sets(ours, theirs):
    our_table, their_table = MentionTable.of(ours), MentionTable.of(theirs)
    union = keys(MentionTable.union([our_table, their_table]))
    assert len(union) == len(set(union)) and set(union) == as_set(ours) | as_set(theirs)
    row_of = {key: row for row, key in enumerate(keys(their_table))}
    assert our_table.rows_among(their_table).tolist() == [
        row_of.get(key, -1) for key in keys(our_table)
    ]


@given(tangled())
def test_invented_strings_overlap_nothing(sentences):
    whole = MentionTable.of(sentences)
    invented = keys(whole.where(whole.is_invented))
    flat = keys(whole.in_text.without_overlaps())
    assert set(keys(whole.without_overlaps())) == {*invented, *flat}


@given(tangled())
def test_mentions_that_a_renaming_makes_the_same_are_one_with_the_highest_score(sentences):
    whole = MentionTable.of(sentences)
    best = {}
    for (index, place, _), score in zip(keys(whole), whole.score, strict=True):
        best[index, place, "X"] = max(score, best.get((index, place, "X"), 0))
    merged = whole.renamed({"YY": "X"})
    assert len(merged) == len(best)
    assert dict(zip(keys(merged), merged.score, strict=True)) == best
    assert set(keys(whole.renamed({"YY": None}))) == {k for k in keys(whole) if k[2] == "X"}


def test_a_vote_counts_invented_strings_and_keeps_a_ragged_mention_apart():
    whole, ragged = Mention(0, 0, "X"), Mention(0, 0, "X", is_ragged=True)
    runs = [(ragged, ["Zed"]), (ragged, ["Zed", "Ox"]), (whole, []), (ragged, ["Zed"])]
    tables = [
        MentionTable.of([Sentence(("a",), (m,), invented=tuple(Invented(s, "X") for s in strings))])
        for m, strings in runs
    ]
    voted = Pool.by_vote([FixedMentions(each, ["X"]) for each in tables], ["X"]).mentions()
    assert keys(voted) == [(0, "Ox", "X"), (0, "Zed", "X"), (0, (0, 0), "X")]
    assert voted.score.tolist() == [0.25, 0.75, 0.75]
    assert np.flatnonzero(voted.ragged).tolist() == [2]
