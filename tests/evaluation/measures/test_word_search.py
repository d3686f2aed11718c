import pytest

from hpner.evaluation.measures.word_search import has_all, tokens_with, words_of
from hpner.text.sentences import Sentence, Source


@pytest.mark.parametrize(
    ("text", "typed", "expected"),
    [
        ("Iran ran in Iran", "ran", {1}),
        ("Iran ran in Iran", "IRAN", {0, 3}),
        ("Iran ran in Iran", "ira", set()),
        ("a York-based firm", "york", {1}),
        ("the U.S. fell", "u.s.", {1}),
        ("in der Straße", "STRASSE", {2}),
        ("किताब कित", "कित", {1}),
        ("我 在 北 京", "北京", {2, 3}),
        ("北京大学 很 大", "北京", {0}),
    ],
)
def test_a_word_is_found_only_whole(text, typed, expected):
    sentence = Sentence(tuple(text.split()))
    assert tokens_with(sentence, words_of(typed)) == expected
    assert has_all(sentence, words_of(typed)) == bool(expected)


def test_a_word_of_raw_text_may_take_several_tokens():
    sentence = Sentence(("I", "do", "n't"), source=Source("I don't", ((0, 1), (2, 4), (4, 7))))
    assert tokens_with(sentence, words_of("Don't")) == {1, 2}
    assert not has_all(sentence, words_of("don't you"))
