from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hpner
from hpner.corpus.seen_in_training import recognized
from hpner.evaluation.promises.evidence import sample_of
from hpner.models import catalog
from hpner.system import locations
from hpner.text.seen import Seen, hashes
from hpner.text.sentences import Sentence
from hpner.text.splitting.splitter import Splitter


def sentences(count, document=lambda _: None):
    return [Sentence(("Line", str(n), "."), document=document(n)) for n in range(count)]


@pytest.mark.parametrize(
    ("document", "units", "marks_documents"),
    [
        (lambda n: n // 4, 25, True),
        (lambda n: 0, 1, True),
        (lambda n: n % 3, 3, True),
        (lambda n: None, 5, False),
        (lambda n: n, 5, False),
    ],
    ids=["documents", "one long one", "shuffled", "no marks", "a record a sentence"],
)
def test_the_units_of_a_hundred_sentences(document, units, marks_documents):
    sample = sample_of(sentences(100, document))
    assert (sample.units, sample.marks_documents) == (units, marks_documents)


def test_a_copy_with_a_new_line_keeps_only_that_line_and_a_stock_line_is_no_copy():
    original = sentences(4, lambda _: 0)
    copy = [replace(s, document=1) for s in (Sentence(("Update",)), *original)]
    other = [
        replace(s, document=2) for s in (original[0], Sentence(("Something", "else", "again")))
    ]
    counts = sample_of([*original, *copy, *other]).counts.tolist()
    assert counts == [True] * 5 + [False] * 4 + [True] * 2


def test_a_stock_sentence_does_not_make_a_document_known():
    text = sentences(60, lambda n: n // 30)
    is_known = np.arange(60) > 28
    sample = sample_of(text, is_known)
    assert (sample.counts.sum(), sample.trained_on, sample.in_training) == (30, 1, 30)
    assert sample_of(text, np.arange(60) % 5 == 0).counts.sum() == 48  # too many to be stock


@given(st.integers(1, 60))
def test_training_text_is_recognized_however_it_is_split(sample_dev, size):
    train, fresh = sample_dev[:60], sample_dev[60:120]
    known = Seen.of(train, []).train

    def share(text):
        tokens = [part for s in text for token in s.tokens for part in token.partition("-") if part]
        windows = [Sentence(tuple(tokens[at : at + size])) for at in range(0, len(tokens), size)]
        return recognized(windows, known, Splitter()).mean()

    assert share(train) > 0.95 and share(fresh) == 0


def test_a_hash_that_several_sentences_share_by_chance_makes_none_known(sample_dev):
    strangers = np.random.default_rng(0).integers(2**32, size=100_000, dtype=np.uint32)

    def known_with(starts):
        runs = ([t for s in sample_dev[at : at + 3] for t in s.tokens] for at in starts)
        return recognized(sample_dev, np.append(strangers, hashes(runs)), Splitter()).sum()

    assert known_with([10]) == 0
    assert known_with(range(0, 100, 10)) == 30


def test_no_shipped_model_is_said_to_know_the_sample():
    text = hpner.read(locations.SAMPLE_CORPUS / "test.conll")
    for name in catalog.shipped():
        assert not recognized(text, catalog.locate(name).model.seen.train, Splitter()).any()


def test_training_text_is_recognized_without_its_full_stops(sample_dev):
    train = [sentence for sentence in sample_dev[:60] if sentence.tokens[-1] == "."]
    cut = [Sentence(sentence.tokens[:-1]) for sentence in train]
    assert recognized(cut, Seen.of(train, []).train, Splitter()).all()


def test_training_text_is_recognized_through_markup_and_curly_quotes():
    known = Seen.of([Sentence(("Anna", "'s", "firm", "left", "Oslo", "."))], []).train
    marked = Sentence(("<b>Anna</b>’s", "firm", "left", "Oslo.[1]"))
    assert recognized([marked, Sentence(("Anna", "left"))], known, Splitter()).tolist() == [1, 0]
