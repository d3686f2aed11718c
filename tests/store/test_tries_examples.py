"""Stored tries at a promise still count in every later release. The examples are never edited."""

import shutil
from pathlib import Path

import pytest

from hpner.system import locations
from hpner.workspace import reviews

EXAMPLES = Path(__file__).parent / "examples"


@pytest.mark.parametrize("home", sorted(EXAMPLES.glob("tries/*")), ids=lambda path: path.name)
def test_a_review_knows_its_own_try_and_counts_that_of_a_removed_review(home):
    shutil.copytree(EXAMPLES / "reviews/1", locations.home())
    shutil.copytree(home, locations.home(), dirs_exist_ok=True)
    assert reviews.conclude(reviews.read("finished")).overall_confidence == 0.8
