"""The gold's tokens must be spaCy's own, since stored predictions count them."""

import random
import re
import subprocess
import sys
from itertools import pairwise

import pytest
import spacy

from hpner.corpus.reading import gold_tokens as module
from hpner.corpus.reading.english.rules import english_rules, rules_in
from hpner.corpus.reading.gold_tokens import gold_tokens
from hpner.system.errors import InputError


@pytest.fixture(scope="module")
def english():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    return pipeline


def by_spacy(pipeline, text):
    sentences = []
    for paragraph in re.finditer(r"\S(?:(?!\n\s*\n|\r *\r).)*", text, re.DOTALL):
        plain = re.sub("[\u0300-\u036f]", "e", paragraph[0])
        plain = re.sub(r"(?<=\S{20})\S{1960,}(?=\S{20})", lambda run: "e" * len(run[0]), plain)
        for sentence in pipeline(plain).sents:
            words = [(paragraph.start() + t.idx, len(t)) for t in sentence if not t.is_space]
            sentences.append([(start, start + length) for start, length in words])
    return [sentence for sentence in sentences if sentence]


def by_hpner(text):
    starts, ends, firsts = gold_tokens(text)
    tokens = list(zip(starts, ends, strict=True))
    return [tokens[first:stop] for first, stop in pairwise([*firsts, len(tokens)])]


def random_texts(seed, count):
    chance = random.Random(seed)
    exceptions = sorted(english_rules().exceptions)
    kinds = [
        exceptions,
        [word for word in exceptions if not any(map(str.isalpha, word))],
        list(".,:;!?()[]<>'\"’“-–—/_*=+^$%&#@8…。！¿§°😀"),
        [
            "Oslo",
            "a",
            "US",
            "km",
            "3",
            "1.5",
            "é",
            "e\u0301",
            "北京",
            "Жук",
            "...",
            "--",
            "'s",
            "US$",
        ],
        ["http://a.org/b-c", "www.a-b.com", "anna@b.no", "8.8.4.4"],
        [" "] * 12 + ["  ", "\n", "\n\n", "\r\n", "\r\r", "\t", "\xa0", "\x1c", " \n "],
    ]
    for _ in range(count):
        parts = chance.choices(kinds, [3, 3, 8, 5, 1, 6], k=chance.randint(1, 20))
        yield "".join(map(chance.choice, parts))


def test_random_texts_are_split_as_spacy_splits_them(english):
    for text in random_texts(seed=0, count=2_000):
        assert by_hpner(text) == by_spacy(english, text), text


@pytest.mark.parametrize(
    "text",
    [
        'It ended. "Then" it began.\n"So" it went . . . on',
        "a:):) (:) ) x-e.g.-y : ))",
        "(" + "a-b" * 700 + ").",
        " \n",
    ],
    ids=["quotes", "torn exceptions", "long word", "empty"],
)
def test_hard_texts_are_split_as_spacy_splits_them(english, text):
    assert by_hpner(text) == by_spacy(english, text)


def test_the_rules_and_the_full_stops_are_those_of_spacy_itself(english):
    assert english_rules() == rules_in("spacy")
    every_character = "".join(map(chr, range(sys.maxunicode + 1)))
    stops = set(module.full_stop().findall(every_character))
    assert stops == english.get_pipe("sentencizer").punct_chars


def test_splitting_imports_neither_spacy_nor_torch():
    program = (
        "import sys; from hpner.corpus.reading.gold_tokens import gold_tokens;"
        "print(gold_tokens('Dr. Varga, no.').starts, {'spacy', 'torch'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.strip() == "[0, 4, 9, 11, 13] set()"


def test_an_overlong_word_is_refused():
    with pytest.raises(InputError, match="over 10,000 characters"):
        gold_tokens("a " + "-" * 10_001)
