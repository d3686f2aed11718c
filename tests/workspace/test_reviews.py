import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from hpner.evaluation.verifying import tables
from hpner.evaluation.verifying.review import Aim
from hpner.models import catalog, verified_text
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.system.files import remove
from hpner.workspace import reviews
from hpner.workspace.reviews import Change
from tests.reviewing import crf, started, texts


def finish(name):
    unmarked = reviews.read(name).unmarked
    reviews.change_marks(name, [Change(place, None, True) for place in unmarked])
    return reviews.conclude(reviews.read(name))


def test_two_writers_lose_no_mark_and_neither_overrules_the_other():
    name = started()
    with ThreadPoolExecutor(4) as pool:
        changes = [[Change(place, None, place % 2 == 0)] for place in range(19)]
        assert not any(pool.map(lambda each: reviews.change_marks(name, each), changes))
    assert reviews.read(name).marks == (*[True, False] * 9, True, None)

    late, agreeing, undoing = Change(0, None, False), Change(1, None, False), Change(2, True, None)
    assert reviews.change_marks(name, [late, agreeing, undoing]) == [late]
    assert reviews.read(name).marks[:3] == (True, False, None)


def test_an_unfinished_review_gives_no_result_and_no_score():
    name = started()
    reviews.change_marks(name, [Change(place, None, True) for place in range(19)])
    review = reviews.read(name)
    with pytest.raises(InputError, match="1 mark to go"):
        reviews.conclude(review)
    score = str(review.items[0].score).encode()
    assert score not in tables.marks_csv(review)
    assert score in tables.marks_csv(review.with_marks([True] * 20))


def test_starting_again_never_draws_another_sample():
    name = started()
    items = reviews.read(name).items
    assert started() == name
    remove(reviews.listed()[name])
    backwards = dict(reversed(texts().items()))
    again = reviews.read(started(given=backwards)).items
    assert [(i.document, i.start) for i in again] == [(i.document, i.start) for i in items]


def test_a_second_try_takes_over_the_marks_and_says_what_it_costs_in_confidence():
    first = started()
    assert not verified_text.warning(finish(first))
    second = started(Aim({"LOC": 0.8}, 30))
    assert reviews.read(second).unmarked == list(range(20, 30))
    assert "the confidence is 80%" in verified_text.warning(finish(second))
    assert finish(started(Aim({"PER": 0.8}, 30))).overall_confidence == 0.9


def test_a_removed_review_still_counts_as_a_try_and_the_same_one_again_is_no_new_try():
    for aim in (Aim({"LOC": 0.7}, 20), Aim({"LOC": 0.7}, 20)):
        name = started(aim)
        assert finish(name).overall_confidence == 0.9
        remove(reviews.listed()[name])
    started(Aim({"LOC": 0.6}, 20))  # with no mark, it has shown nothing
    assert finish(started(Aim({"LOC": 0.7}, 30))).overall_confidence == 0.8


def test_a_review_outlasts_its_model_and_a_changed_text_is_another_review():
    crf().save(locations.home() / "models/mine")
    name = started(tagger=catalog.locate("mine"))
    shutil.rmtree(locations.home() / "models")
    assert finish(name).identity == reviews.model_of(name).identity == crf().model.identity

    said = []
    changed = started(given=texts() | {"000.txt": "Gone."}, say=said.append)
    assert changed != name and not reviews.read(changed).marked
    assert f"has changed since the review {name}" in said[0]


def test_a_damaged_review_is_told_of_and_stops_no_other():
    first, second = started(), started(Aim({"PER": 0.7}, 5))
    (reviews.listed()[first] / "marks.json").write_text('{"format": 1, "marks": [7]}')
    opened, [fault] = reviews.readable()
    assert list(opened) == [second] and "marks.json: this file cannot be read" in str(fault)
