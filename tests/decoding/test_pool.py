from itertools import combinations

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from hpner.decoding.decodes import FixedMentions
from hpner.decoding.pool import Pool, Pooling
from hpner.decoding.tag_decoder import TagDecoder
from hpner.networks.config import SHIPPED_MODELS
from hpner.text.mention_table import MentionTable
from hpner.text.schemes import parse_tag
from hpner.text.sentences import Sentence
from tests.examples import table
from tests.torch_networks import network_of

TAGS = [*map(parse_tag, ["O", "B-ORG", "I-ORG", "B-PER", "I-PER"])]


def member(sentences, *chances):
    return TagDecoder(torch.tensor(chances).log().numpy(), TAGS, {}, sentences)


def listed(mentions):
    rows = map(mentions.mention, range(len(mentions)))
    return [(m.first, m.last, m.type, round(m.score, 3)) for m in rows]


def test_a_mention_has_the_mean_score_even_of_members_that_chose_another():
    text = [Sentence(("Berg",))]
    members = [member(text, [0, 0.9, 0, 0.1, 0]), member(text, [0, 0.3, 0, 0.7, 0])]
    assert listed(Pool(members, text, Pooling()).mentions()) == [(0, 0, "ORG", 0.6)]


def test_members_count_by_their_weights():
    text = [Sentence(("Berg",))]
    members = [member(text, [0, 0.9, 0, 0.1, 0]), member(text, [0, 0.3, 0, 0.7, 0])]
    assert listed(Pool(members, text, Pooling(weights=(1, 3))).mentions()) == [(0, 0, "PER", 0.55)]


def test_a_member_has_no_say_on_a_type_that_it_lacks():
    text = [Sentence(("Berg",))]
    other = TagDecoder(np.array([[9.0, 0]]), [*map(parse_tag, ["O", "B-LOC"])], {}, text)
    pool = Pool([member(text, [0.2, 0.8, 0, 0, 0]), other], text, Pooling())
    assert listed(pool.mentions()) == [(0, 0, "ORG", 0.8)]


@pytest.mark.parametrize(("document", "expected"), [(0, "ORG"), (1, "PER"), (None, "PER")])
def test_an_equal_string_counts_only_in_the_same_document(document, expected):
    text = [Sentence(("Berg",), document=document and 0), Sentence(("BERG",), document=document)]
    alone = member(text, [0, 0.99, 0, 0.01, 0], [0, 0.45, 0, 0.55, 0])
    assert Pool([alone], text, Pooling(2)).mentions().type.tolist() == ["ORG", expected]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 3), st.sampled_from("AB")), max_size=9))
def test_a_mention_is_dropped_only_for_one_that_overlaps_it_and_scores_higher(spans):
    every = MentionTable.union([table(*((a, a + n, type_) for a, n, type_ in spans))])
    every.score[:] = np.random.default_rng(0).random(len(every))
    kept = listed(every.without_overlaps())
    assert all(a[1] < b[0] for a, b in combinations(kept, 2))
    for first, last, _, score in set(listed(every)) - set(kept):
        assert any(a <= last and first <= b and rival >= score for a, b, _, rival in kept)


@pytest.mark.parametrize("model", SHIPPED_MODELS)
def test_a_network_scores_any_mention_as_it_scores_those_that_it_decodes(model, sample_dev):
    network = network_of(model)
    decoder = network.decoder(network.index(sample_dev))
    decoded = decoder.mentions()
    rivals = [decoded.renamed(dict.fromkeys(network.config.types, t)) for t in network.config.types]
    every = MentionTable.union(rivals)
    scores = decoder.scores_of(every, None, 0.0)
    assert scores[every.rows_among(decoded) >= 0] == pytest.approx(decoded.score, abs=1e-6)
    assert scores.reshape(len(decoded), -1).sum(axis=1).max() <= 1 + 1e-6


def vote(tables):
    types = ["LOC", "ORG", "PER"]
    return Pool.by_vote([FixedMentions(each, types) for each in tables], types).mentions()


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


def test_voters_have_no_say_in_an_ensemble_on_a_type_that_they_lack():
    voters = Pool.by_vote([FixedMentions(table((0, 0, "ORG")), ["ORG"])] * 2, ["ORG"])
    other = FixedMentions(table((0, 0, "ORG", 0.5), (2, 2, "PER", 0.6)), ["ORG", "PER"])
    pool = Pool([voters, other], (), Pooling())
    assert listed(pool.mentions()) == [
        (0, 0, "ORG", 0.75),
        (2, 2, "PER", 0.6),
    ]


def test_mentions_that_a_member_gives_inside_each_other_are_no_rivals():
    nested = table((0, 2, "ORG"), (2, 2, "LOC"))
    members = [nested, nested, table((0, 2, "ORG")), table((1, 2, "PER"))]
    assert listed(vote(members)) == [(0, 2, "ORG", 0.75), (2, 2, "LOC", 0.5)]
