import unicodedata

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from hpner.corpus.sentences import Sentence
from hpner.errors import InputError
from hpner.models.features import Observations
from hpner.models.templates import ATTRIBUTES, parse_templates, terms
from hpner.workflows.learning.options import TEMPLATE_SETS, read_templates

WORDS = ["Oslo", "OSLO", "oslo", "U.S.", "of", "a", "1999", "x-2", "!", "Éire"]
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6), min_size=1, max_size=4)
TEMPLATES = sorted(
    {
        t
        for name in TEMPLATE_SETS
        for t in read_templates(name)
        if "pos" not in t and "chunk" not in t
    }
)


def observations(texts, templates=TEMPLATES):
    return Observations([Sentence(tuple(t)) for t in texts], templates, torch.device("cpu"))


def spelt_out(template, tokens, position):
    """The feature as its documentation has it, or None where it does not fire."""
    places, values = {"": position}, []
    if tokens[position][0].isupper():
        for anchor, step in (("first", -1), ("last", 1)):
            place = position
            while 0 <= place + step < len(tokens) and tokens[place + step][0].isupper():
                place += step
            places[anchor] = place
    for anchor, offset, attribute in terms(template):
        if anchor not in places:
            return None
        place = places[anchor] + offset
        values.append(ATTRIBUTES[attribute](tokens[place]) if 0 <= place < len(tokens) else None)
    return None if values == [""] else (template, *values)


def features_of(texts):
    return [spelt_out(t, words, n) for words in texts for n in range(len(words)) for t in TEMPLATES]


@given(TEXTS, TEXTS)
def test_tokens_share_a_row_exactly_where_they_share_a_feature(train, new):
    keys, text = observations(train).enrol()
    pairs = {*zip(features_of(train), text.rows.ravel().tolist(), strict=True), (None, 0)}
    row_of = dict(pairs)
    assert len(pairs) == len(row_of) == len(set(row_of.values())) == len(keys)
    found = observations(new).look_up(pd.Index(keys)).rows.ravel().tolist()
    assert found == [row_of.get(feature, 0) for feature in features_of(new)]


def test_keys_never_change_since_checkpoints_store_them():
    keys, _ = observations([["Éire"]], ["word[0]", "lower[-1] shape[0]"]).enrol()
    assert keys.tolist() == [0, 12359794465261761184, 18068398659185609050]


def test_decomposed_accents_have_the_features_of_composed_ones():
    composed, decomposed = (
        observations([[unicodedata.normalize(f, "Éire")]]) for f in ("NFC", "NFD")
    )
    assert np.array_equal(composed.enrol()[0], decomposed.enrol()[0])


@pytest.mark.parametrize(
    ("attribute", "expected"),
    [
        ("pattern", "AA--aa-"),
        ("shape", "A-0a0"),
        ("suffix3", "ra1"),
        ("prefix9", ""),
        ("capitals", ""),
    ],
)
def test_attributes_of_a_word(attribute, expected):
    assert ATTRIBUTES[attribute]("IL-2ra1") == expected


@pytest.mark.parametrize(("name", "count"), list(zip(TEMPLATE_SETS, (48, 33, 49), strict=True)))
def test_the_shipped_sets_parse(name, count):
    assert len(read_templates(name)) == count


def test_templates_as_people_type_them_read_as_clean_ones(write):
    typed = (
        "\ufeff# mine\r\n\r\n  Word [ 0 ]\t# the word\r\nshape[+1], lower[−1]\r\nlower[last + 1]"
    )
    expected = ("word[0]", "lower[-1] shape[1]", "lower[last+1]")
    assert read_templates(write(typed, "mine.txt")) == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sufix3[0]", "unknown attribute 'sufix3'; did you mean suffix3"),
        ("gazetteer[0]", "choose from word, lower"),
        ("word[0", "is not a term"),
        ("word", "is not a term"),
        ("word[x]", "is not a term"),
        ("U00:%x[-2,0]", "is not a term"),
        ("word[-11]", "the offset -11 is not from -10 to 10"),
        ("WORD[+0]", "repeats line 2"),
    ],
)
def test_a_bad_template_is_refused_with_its_line(line, cause):
    with pytest.raises(InputError, match=rf"mine\.txt:3: .*{cause}"):
        parse_templates(f"# mine\nword[0]\n{line}\n", "mine.txt")


@given(st.text("word[]-1 #\nfirst+"))
def test_any_text_is_refused_or_parses_to_what_parses_to_itself(text):
    try:
        templates = parse_templates(f"shape[0]\n{text}", "text")
    except InputError as error:
        assert str(error).startswith("text:")
    else:
        assert parse_templates("\n".join(templates), "again") == templates
