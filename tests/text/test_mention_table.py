from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Mention, Sentence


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
