from hpner.models.voting import vote
from tests.examples import table


def listed(mentions):
    return [(m.first, m.last, m.type, m.score) for m in map(mentions.mention, range(len(mentions)))]


def test_a_score_is_the_share_of_members_that_decode_the_mention():
    members = [
        table((0, 1, "ORG"), (5, 5, "PER")),
        table((0, 1, "ORG")),
        table(),
        table((0, 1, "ORG")),
    ]
    assert listed(vote(members)) == [(0, 1, "ORG", 0.75), (5, 5, "PER", 0.25)]


def test_of_overlapping_mentions_the_one_with_most_votes_stays():
    members = [
        table((0, 0, "PER"), (2, 3, "LOC")),
        table((1, 2, "ORG")),
        table((1, 2, "ORG")),
        table((1, 2, "LOC")),
    ]
    assert listed(vote(members)) == [(0, 0, "PER", 0.25), (1, 2, "ORG", 0.5)]


def test_members_that_find_nothing_give_nothing():
    assert len(vote([table(), table()])) == 0
