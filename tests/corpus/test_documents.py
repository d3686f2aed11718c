import pytest

from hpner.corpus.documents import documents, folds, hold_out, split_three_ways
from hpner.system.errors import InputError
from hpner.text.sentences import Sentence


def corpus(size, word="a"):
    """Make so many documents of two sentences each."""
    return [Sentence((word, str(n)), document=n // 2) for n in range(2 * size)]


def numbers(sentences):
    return sorted({sentence.document for sentence in sentences})


def test_the_same_documents_are_held_out_in_every_release():
    train, dev = hold_out(corpus(30))
    assert (numbers(dev), len(dev), len(train)) == ([12, 24, 27], 6, 54)


def test_a_corpus_with_no_documents_is_cut_into_ten_blocks_or_more():
    sizes = [[len(block) for block in documents([Sentence(("a",))] * n)] for n in (30, 410)]
    assert sizes == [[3] * 10, [20] * 20 + [10]]


def test_each_document_is_held_out_in_one_fold():
    found = [(numbers(train), numbers(dev)) for train, dev in folds(corpus(4), 2)]
    assert found == [([1, 3], [0, 2]), ([0, 2], [1, 3])]


def test_two_files_documents_stay_whole_and_apart_when_they_are_split():
    splits = split_three_ways([corpus(5, "a"), corpus(5, "b")])
    assert {name: len(split) for name, split in splits.items()} == {
        "train": 14,
        "dev": 2,
        "test": 4,
    }
    assert sorted(n for split in splits.values() for n in numbers(split)) == list(range(10))


def test_too_few_sentences_cannot_be_split():
    with pytest.raises(InputError, match="needs 10 sentences or more"):
        split_three_ways([corpus(4)])
