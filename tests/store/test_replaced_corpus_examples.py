"""A workspace in which a corpus was removed, and one in two encodings took its name."""

import shutil
from pathlib import Path

import pytest

import hpner
from hpner.models import catalog
from hpner.system import locations

EXAMPLES = sorted(Path(__file__).parent.glob("examples/replaced-corpus/*"))


@pytest.fixture(params=EXAMPLES, ids=lambda path: path.name, autouse=True)
def home(request):
    shutil.copytree(request.param, locations.home())


def test_each_file_keeps_its_encoding():
    words = [hpner.read(f"towns/{split}.txt")[0].tokens for split in ("dev", "test")]
    assert words == [("Malmö",), ("Омск",)]


def test_the_removed_corpuss_predictions_stay_apart():
    assert catalog.at_hand().taggers["earlier"].model.corpus == "towns (removed)"
