"""A sheet that was handed out still finishes its review. The examples are never edited."""

import shutil
from pathlib import Path

import pytest

from hpner.system import locations
from hpner.workspace import reviews

EXAMPLES = Path(__file__).parent / "examples"


@pytest.mark.parametrize("sheet", sorted(EXAMPLES.glob("sheets/*/*")), ids=lambda p: p.parent.name)
def test_a_sheets_marks_reach_their_mentions(sheet):
    shutil.copytree(EXAMPLES / "reviews/1/reviews", locations.home() / "reviews")
    reviews.take_sheet("begun", sheet)
    assert reviews.read("begun").marks == (False, *[True] * 10, False)
