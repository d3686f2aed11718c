import pytest
from hypothesis import given
from hypothesis import strategies as st

from hpner.corpus.corrections.anchors import Anchors
from hpner.text.sentences import Sentence

LONG = "this-sentence-is-long-enough-to-be-known-alone"


def anchors(text):
    return Anchors([Sentence(tuple(each.split("-"))) for each in text.split()])


@pytest.mark.parametrize(
    ("before", "index", "after", "expected"),
    [
        ("x x x x", 2, "x x x x", 2),
        ("a x b", 1, "new a x b", 2),
        ("x b", 0, "new x b", 1),
        ("a x b", 1, "a x mended", 1),
        ("a x b c x d", 4, "c x d a x b", 1),
        (f"a {LONG} b", 1, f"c d {LONG}", 2),
        ("a x b", 1, "a mended b", None),
        ("a x b", 1, "c x d", None),
        ("a x b c x d", 1, "a b c x d", None),
        ("a x b c x d", 1, "a x d", None),
        ("a x b", 1, "a x b a x b", None),
        ("a x b", 1, "a x c x b", None),
    ],
)
def test_a_sentence_is_found_again_only_where_it_is_sure(before, index, after, expected):
    assert anchors(after).find(anchors(before).of(index)) == expected


@given(st.permutations(range(6)), st.integers(0, 6), st.integers(0, 5))
def test_a_dateline_is_never_taken_for_that_of_another_document(order, kept, corrected):
    def text(numbers):
        return " ".join(f"title{n} LONDON-1996 body{n}" for n in numbers)

    order = order[:kept]
    found = anchors(text(order)).find(anchors(text(range(6))).of(3 * corrected + 1))
    assert found == (3 * order.index(corrected) + 1 if corrected in order else None)
