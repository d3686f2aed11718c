from hpner.text.passages import PASSAGE_TOKENS, passage_numbers
from hpner.text.sentences import Sentence


def test_a_passage_ends_with_its_document_and_an_unmarked_sentence_stands_alone():
    sentences = [Sentence(("a",), document=number) for number in (0, 0, 1, None, None)]
    assert passage_numbers(sentences).tolist() == [0, 0, 1, 2, 3]


def test_a_long_document_makes_passages_that_are_as_full_as_they_may_be():
    half = Sentence(("a",) * (PASSAGE_TOKENS // 2), document=0)
    assert passage_numbers([half] * 5).tolist() == [0, 0, 1, 1, 2]
