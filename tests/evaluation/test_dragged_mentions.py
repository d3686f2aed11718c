from dataclasses import fields

import numpy as np
import pytest

from hpner.evaluation.dragged_mentions import DraggedMentions
from hpner.text.mention_table import MentionTable


def drawn(rows, digits, seed=0):
    random = np.random.default_rng(seed)
    first = random.integers(0, 70_000, rows)
    scores = np.where(random.random(rows) < 0.5, np.nan, random.random(rows).round(digits))
    types = random.choice(["ORG", "a longer type"], rows)
    sentences = np.sort(random.integers(0, 10**6, rows))
    last = first + random.integers(-1, 300, rows)
    return MentionTable(sentences, first, last, types, scores, random.random(rows) < 0.1)


@pytest.mark.parametrize("rows", [0, 1, 1_001])
@pytest.mark.parametrize("digits", [6, 15])
def test_a_kept_table_comes_back_exactly(rows, digits):
    kept, table = DraggedMentions(), drawn(rows, digits)
    kept.get("key", lambda: table)
    again = kept.get("key", lambda: pytest.fail("it was decoded again"))
    for column in fields(table):
        np.testing.assert_array_equal(getattr(again, column.name), getattr(table, column.name))


def test_the_table_that_was_used_longest_ago_makes_room():
    kept, decoded = DraggedMentions(most_bytes=30_000), []
    for key in "abacab":
        kept.get(key, lambda key=key: decoded.append(key) or drawn(1_000, 6))
    assert decoded == list("abcb")
