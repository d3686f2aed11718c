import unicodedata
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from hpner.networks.features.observations import Observations
from hpner.networks.templates import ATTRIBUTES, terms
from hpner.text.sentences import Sentence
from hpner.training.options import TEMPLATE_SETS, read_templates

WORDS = ["Oslo", "OSLO", "oslo", "U.S.", "of", "a", "1999", "x-2", "!", "Éire"]
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6), min_size=1, max_size=6)
STAND_INS = ["Q", "q9.-q", "?", "7"]
TEMPLATES = sorted(
    {
        t
        for name in TEMPLATE_SETS
        for t in read_templates(name)
        if "pos" not in t and "chunk" not in t
    }
)
TERMS = {template: terms(template) for template in TEMPLATES}


def observations(texts, templates=TEMPLATES):
    return Observations([Sentence(tuple(t)) for t in texts], templates, torch.device("cpu"))


def anchors(tokens, position):
    places = {"": position}
    if tokens[position][0].isupper():
        for anchor, step in (("first", -1), ("last", 1)):
            place = position
            while 0 <= place + step < len(tokens) and tokens[place + step][0].isupper():
                place += step
            places[anchor] = place
    return places


def spelt_out(template, tokens, position):
    """The feature as its documentation has it, or None where it does not fire."""
    places, values = anchors(tokens, position), []
    for anchor, offset, attribute in TERMS[template]:
        if anchor not in places:
            return None
        place = places[anchor] + offset
        values.append(ATTRIBUTES[attribute](tokens[place]) if 0 <= place < len(tokens) else None)
    return None if values == [""] else (template, *values)


def features_of(texts):
    return [spelt_out(t, words, n) for words in texts for n in range(len(words)) for t in TEMPLATES]


def rare_words(texts):
    distinct = {"".join(words): words for words in texts}.values()
    counts = Counter(word for words in distinct for word in set(words))
    return {word for word, count in counts.items() if count == 1}


def reading(template, tokens, position):
    """The feature, and the places from which its offsets count."""
    places = anchors(tokens, position)
    origins = tuple(places.get(term.anchor) for term in TERMS[template])
    return spelt_out(template, tokens, position), origins


def enrolled_features(texts):
    """Those that two sentences have in a way that no other choice of rare words would change."""
    rare = rare_words(texts)
    counts = Counter()
    for words in {"".join(words): words for words in texts}.values():
        # No attribute has one value for them all, and only one is capitalized.
        variants = [[stand_in if w in rare else w for w in words] for stand_in in STAND_INS]
        fixed = set()
        for template, position in product(TEMPLATES, range(len(words))):
            if len({reading(template, variant, position) for variant in variants}) == 1:
                fixed.add(spelt_out(template, words, position))
        counts.update(fixed)
    return {feature for feature, count in counts.items() if feature and count > 1}


@given(TEXTS, TEXTS)
def test_tokens_share_a_row_exactly_where_they_share_an_enrolled_feature(train, new):
    keys, text = observations(train).enrol()
    enrolled = enrolled_features(train)
    features = [feature if feature in enrolled else None for feature in features_of(train)]
    pairs = {*zip(features, text.rows.ravel().tolist(), strict=True), (None, 0)}
    row_of = dict(pairs)
    assert len(pairs) == len(row_of) == len(set(row_of.values())) == len(keys)
    found = observations(new).look_up(pd.Index(keys)).rows.ravel().tolist()
    assert found == [row_of.get(feature, 0) for feature in features_of(new)]


@given(TEXTS)
def test_neither_copies_nor_the_order_of_sentences_change_the_keys(texts):
    keys, _ = observations(texts).enrol()
    assert observations(texts[::-1] + texts).enrol()[0].tolist() == keys.tolist()


@pytest.mark.parametrize(
    "copy", [["\u00c9ire", "-", "Oslo"], ["E\u0301ire", "-", "Oslo"], ["\u00c9ire", "-Oslo"]]
)
def test_a_copy_is_the_same_sentence_however_it_is_encoded_or_split(copy):
    keys, _ = observations([["\u00c9ire", "-", "Oslo"], copy]).enrol()
    assert keys.tolist() == [0]


def test_a_rare_word_fires_the_features_that_other_words_enrolled():
    texts = [["Bergen"], ["Bergen", "!"], ["Bergamo"], ["Oslo"], ["Oslofjord"]]
    _, text = observations(texts, ["prefix4[0]"]).enrol()
    assert text.rows.ravel().tolist() == [1, 1, 0, 1, 0, 0]


def test_keys_never_change_since_checkpoints_store_them():
    keys, _ = observations([["Éire"], ["Éire", "!"]], ["word[0]", "lower[-1] shape[0]"]).enrol()
    assert keys.tolist() == [0, 12359794465261761184, 18068398659185609050]


def test_decomposed_accents_have_the_features_of_composed_ones():
    composed, decomposed = (unicodedata.normalize(form, "Éire") for form in ("NFC", "NFD"))
    keys, _ = observations([[composed], [composed, "!"]]).enrol()
    assert len(keys) > 1
    assert np.array_equal(observations([[composed], [decomposed, "!"]]).enrol()[0], keys)


@given(TEXTS)
def test_the_papers_experiments_can_keep_every_feature(train):
    sentences = [Sentence(tuple(words)) for words in train]
    keys, _ = Observations(sentences, TEMPLATES, torch.device("cpu"), keeps_all=True).enrol()
    assert len(keys) == len({None, *features_of(train)})
