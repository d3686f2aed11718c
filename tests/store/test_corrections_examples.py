"""Stored corrections open whole in every later release. The examples are never edited."""

import shutil
from pathlib import Path

import pytest

from hpner.corpus.corrections.copies import refuse_corrected
from hpner.networks.storage.card import read_card
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.text.sentences import fingerprint
from hpner.workspace import job_process
from tests.correcting import labels, shown

EXAMPLES = sorted(Path(__file__).parent.glob("examples/corrections/*"))


@pytest.fixture(params=EXAMPLES, ids=lambda path: path.name)
def corpus(request, monkeypatch):
    monkeypatch.chdir(shutil.copytree(request.param, locations.home()))
    return locations.home() / "corpora/trips"


def test_corrections_apply_and_follow_their_sentences(corpus):
    corrected = [[(0, 0, "PER"), (3, 3, "LOC")]] * 3
    assert list(map(labels, shown(corpus, "train").sentences)) == corrected
    (corpus / "train").write_bytes(b"New O\n\n" + (corpus / "train").read_bytes())
    assert list(map(labels, shown(corpus, "train").sentences)) == [[], *corrected]


def test_a_downloaded_copy_is_still_known(corpus):
    with pytest.raises(InputError, match="needs the original labels"):
        refuse_corrected("train", shown(corpus, "train").sentences)


def test_a_job_trains_on_the_corrections_that_it_began_with(corpus):
    corrected = fingerprint(shown(corpus, "train").sentences)
    shutil.rmtree("corrections")
    job_process.main(locations.home() / "jobs/again")
    assert read_card(locations.home() / "models/again").training.fingerprint == corrected
