"""A process that is forked after tagging tags too, as under gunicorn's preload."""

import os
import subprocess
import sys

import pytest

from tests.classifiers import save_classifier
from tests.wheels import TINY_MODELS

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")

# It takes a model and a number of sentences for each check. A child that hangs ends at its alarm.
SCRIPT = """
import os, signal, sys
import hpner
from hpner.decoding.decoder import expect_much_decoding
expect_much_decoding()

def names(tagger, count):
    records = tagger.tag([["Quenby", "hired", "Zoë", "in", "Oslo"] * 8] * count)
    return [(span["start"], span["end"], span["label"]) for r in records for span in r["spans"]]

for model, count in zip(sys.argv[1::2], map(int, sys.argv[2::2])):
    tagger = hpner.load(model, "cpu")
    expected = names(tagger, count)
    assert expected, model
    child = os.fork()
    if not child:
        signal.alarm(60)
        found = names(tagger, count), names(hpner.load(model, "cpu"), count)
        os._exit(found != (expected, expected))
    assert os.waitpid(child, 0)[1] == 0, model
"""
ENOUGH_FOR_THREADS = 260


def test_every_kind_of_model_tags_after_a_fork_whether_it_is_loaded_before_or_after(tmp_path):
    # Those that need no torch come first, since a child has only one thread once torch is loaded.
    counts = {
        TINY_MODELS / "my-semi-crf": ENOUGH_FOR_THREADS,
        TINY_MODELS / "my-feature-crf": ENOUGH_FOR_THREADS,
        TINY_MODELS / "votes": 30,
        "distilled": 2,
        TINY_MODELS / "on-a-backbone": 30,
        save_classifier(tmp_path / "classifier"): 30,
    }
    arguments = [str(part) for check in counts.items() for part in check]
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    subprocess.run([sys.executable, "-c", SCRIPT, *arguments], env=environment, check=True)
