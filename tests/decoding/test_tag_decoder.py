from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hpner.decoding.tag_decoder import TagDecoder
from hpner.text.schemes import mentions_from_tags, parse_tag
from hpner.text.sentences import Sentence

TAGS = [*map(parse_tag, ["O", "B-PER", "I-PER", "B-ORG", "I-ORG", "E-PER", "S-PER"])]
# A word's likeliest tag, and that tag's probability.
WORDS = st.tuples(st.integers(0, len(TAGS) - 1), st.sampled_from([0.3, 0.45, 0.6, 0.99]))


def decoder_of(words):
    rows = []
    for label, chance in (word for sentence in words for word in sentence):
        rows.append(np.full(len(TAGS), (1 - chance) / (len(TAGS) - 1)))
        rows[-1][label] = chance
    sentences = [Sentence(("a",) * len(sentence)) for sentence in words]
    logits = np.log(rows, dtype=np.float32) + 3  # so that they are not yet probabilities
    return TagDecoder(logits, TAGS, {}, sentences), sentences


@given(st.lists(st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=3))
def test_tags_are_read_by_conllevals_rules_and_scored_by_their_mean(words):
    decoder, sentences = decoder_of(words)
    for sentence, tagged in zip(words, decoder.mentions().onto(sentences), strict=True):
        labels, chances = zip(*sentence, strict=True)
        expected = mentions_from_tags([TAGS[label] for label in labels])
        assert [(m.first, m.last, m.type) for m in tagged.mentions] == [
            (m.first, m.last, m.type) for m in expected
        ]
        means = [fmean(chances[m.first : m.last + 1]) for m in expected]
        assert [m.score for m in tagged.mentions] == pytest.approx(means, abs=2e-6)


def test_a_mentions_score_is_not_its_first_last_least_or_middle_words():
    decoder, _ = decoder_of([[(1, 0.9), (2, 0.3), (2, 0.45)]])
    assert decoder.mentions().score.tolist() == [0.55]


def test_the_o_bias_is_added_to_the_logit_of_o_alone():
    decoder, _ = decoder_of([[(1, 0.4)]])  # O has 0.1
    assert decoder.mentions(o_bias=np.log(3)).score == pytest.approx([0.4 / 1.2], abs=1e-6)
    assert len(decoder.mentions(o_bias=np.log(5))) == 0
