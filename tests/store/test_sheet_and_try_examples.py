"""A sheet and a record of a try still belong to their review. The examples are never edited."""

import shutil
from pathlib import Path

import pytest

from hpner.system import locations
from hpner.workspace import review_tries, reviews

EXAMPLES = Path(__file__).parent / "examples"


@pytest.fixture(autouse=True)
def _reviews():
    shutil.copytree(EXAMPLES / "reviews/1/reviews", locations.home() / "reviews")


@pytest.mark.parametrize("sheet", sorted(EXAMPLES.glob("sheets/*/*")), ids=lambda p: p.parent.name)
def test_a_sheet_that_was_handed_out_finishes_its_review(sheet):
    reviews.take_sheet("begun", sheet)
    assert reviews.read("begun").marks == (False, *[True] * 10, False)


@pytest.mark.parametrize("home", sorted(EXAMPLES.glob("tries/*")), ids=lambda p: p.name)
def test_a_try_of_a_removed_review_still_counts(home):
    plan = reviews.read("begun").plan
    assert review_tries.other_risks(plan) == []
    shutil.copytree(home, locations.home(), dirs_exist_ok=True)
    assert review_tries.other_risks(plan) == [0.1]
