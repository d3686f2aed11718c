"""The workspace holds users' text, so only its owner may enter it."""

import os
import stat
import sys
from pathlib import Path

import pytest
import torch

from hpner.corpus.reading.options import ReadOptions
from hpner.networks.neural import vector_cache
from hpner.system import cache, locations
from hpner.system.files import claimed, new_folder, write_whole
from hpner.text.sentences import Sentence
from hpner.workspace import adding, names, uploads
from tests.cli.runner import run
from tests.examples import TINY_CORPUS

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def modes_at_birth(monkeypatch):
    """Each folder's mode just after it was made, before anything could change it."""
    modes = {}
    make = os.mkdir

    def recording(path, *arguments, **options):
        make(path, *arguments, **options)
        modes[Path(path).resolve()] = mode_of(Path(path))

    monkeypatch.setattr(os, "mkdir", recording)
    return modes


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def write_to_cache(_corpus=None):
    cache.write(cache.path_for("test"), {})


def take_a_name(_corpus):
    with names.taking("mine"):
        pass


def claim_a_model(_corpus):
    with claimed(locations.home() / "models/mine"):
        pass


def add_a_corpus(corpus):
    adding.add_corpus("mine", {"test": corpus}, ReadOptions())


def fill_a_folder(folder, **options):
    with new_folder(folder, **options) as partial:
        (partial / "file").touch()


def export_as_the_workspace(_corpus):
    fill_a_folder(locations.home())


def cache_vectors(_corpus):
    class Backbone:
        identity = "test"

        def runs(self, _sentences):
            return [["a"]]

        def frozen(self, *_):
            return torch.zeros(1, 1)

    vector_cache.fill(Backbone(), [[Sentence(("a",))]], torch.device("cpu"), lambda _: None)


def train(corpus):
    out = locations.home() / "models/mine"
    assert run("train", corpus, "--model", "perceptron", "--epochs", 1, "--out", out).status == 0


def tag_in_a_worker(corpus):
    """The worker must not be the one to make it: on a cluster it has another $HPNER_HOME."""
    assert run("tag", "crf", corpus, "--out", locations.home() / "tagged").status == 0


@pytest.mark.parametrize(
    "first_use",
    [
        write_to_cache,
        take_a_name,
        claim_a_model,
        add_a_corpus,
        export_as_the_workspace,
        cache_vectors,
        train,
        tag_in_a_worker,
    ],
)
def test_a_new_workspace_is_private_from_its_first_instant(write, modes_at_birth, first_use):
    first_use(write(TINY_CORPUS))
    assert modes_at_birth[locations.home().resolve()] == 0o700
    assert mode_of(locations.home()) == 0o700


def test_the_default_workspace_is_private_by_any_path_to_it(tmp_path, monkeypatch):
    monkeypatch.delenv("HPNER_HOME")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "link").symlink_to(tmp_path)
    write_whole(tmp_path / "link/hpner-workspace/models/file", b"")
    assert mode_of(tmp_path / "hpner-workspace") == 0o700


def test_folders_above_and_beside_the_workspace_keep_the_umask(tmp_path, monkeypatch):
    monkeypatch.setenv("HPNER_HOME", str(tmp_path / "above/workspace"))
    write_whole(tmp_path / "above/workspace-2/file", b"")
    fill_a_folder(tmp_path / "export")
    assert not locations.home().exists()
    assert mode_of(tmp_path / "above/workspace-2") == mode_of(tmp_path / "export") == 0o755

    monkeypatch.setenv("HPNER_HOME", str(tmp_path / "new/workspace"))
    write_to_cache()
    assert (mode_of(tmp_path / "new"), mode_of(locations.home())) == (0o755, 0o700)


def test_a_workspace_in_use_keeps_the_mode_that_its_owner_gave_it():
    write_to_cache()
    locations.home().chmod(0o750)
    fill_a_folder(locations.home() / "models/mine")
    assert mode_of(locations.home()) == 0o750


def test_replacing_the_whole_workspace_does_not_open_it():
    write_to_cache()
    fill_a_folder(locations.home(), replacing=True)
    assert mode_of(locations.home()) == 0o700


@pytest.mark.parametrize(("before", "after"), [(0o755, 0o700), (0o1777, 0o1777)])
def test_an_empty_folder_is_a_new_workspace_unless_it_is_everyones(before, after):
    locations.home().mkdir()
    locations.home().chmod(before)
    write_to_cache()
    assert mode_of(locations.home()) == after


def test_an_empty_folder_whose_mode_cannot_be_changed_is_still_used(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    locations.home().mkdir()
    monkeypatch.setattr(Path, "chmod", refuse)
    write_to_cache()
    assert cache.path_for("test").exists()


def test_uploads_wait_in_a_private_folder():
    staged = uploads.Staged([("notes.txt", b"Some text.")])
    assert mode_of(staged.files[0].parent) == 0o700
