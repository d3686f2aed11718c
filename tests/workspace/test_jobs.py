import os

import psutil
import pytest

import hpner
from hpner.models import catalog
from hpner.networks.storage.card import read_card
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.training.options import Options, Scale
from hpner.workspace import job_process, jobs
from hpner.workspace.job_folder import JobFolder
from hpner.workspace.jobs import Request
from tests.examples import TINY_CORPUS
from tests.processes import eventually


def request(corpus, **options):
    return Request("model", str(corpus), "tiny", Options("ssvm", **options), Scale())


def status(name="mine"):
    return jobs.listed()[0][name].status


def ended():
    return eventually(lambda: status().state != "running" and status())


def test_a_job_goes_on_after_a_cancel_and_after_a_kill(write, monkeypatch):
    monkeypatch.setattr(jobs, "_PROGRAM", "tests.workspace.slow_job")
    jobs.start("mine", request(write(TINY_CORPUS), epochs=20))
    assert status().state == "running"
    eventually(lambda: status().history)
    jobs.cancel("mine")
    cancelled = ended()
    assert cancelled.state == "cancelled"
    assert "mine" not in catalog.users_models()

    jobs.resume("mine")
    eventually(lambda: len(status().history) > len(cancelled.history))
    children = psutil.Process().children()
    [process] = [c for c in children if str(locations.home() / "jobs" / "mine") in c.cmdline()]
    process.kill()
    assert ended().state == "interrupted"

    jobs.resume("mine")
    finished = ended()
    assert finished.state == "finished"
    assert finished.history[: len(cancelled.history)] == cancelled.history
    assert read_card(catalog.users_models()["mine"]).training.history == finished.history
    jobs.forget("mine")
    assert not jobs.listed()[0]
    assert hpner.load("mine").types == ("FIRM", "PER")


def test_a_full_disk_fails_the_job_with_its_cause_and_spares_other_models(write, monkeypatch):
    earlier = locations.home() / "models" / "earlier"
    hpner.load("crf").save(earlier)
    monkeypatch.setattr(jobs, "_spawn", JobFolder.reserve_room)
    jobs.start("mine", request(write(TINY_CORPUS), epochs=1))
    folder, fsync = locations.home() / "jobs" / "mine", os.fsync

    def full_until_the_reserve_is_freed(descriptor):
        if (folder / "reserve").exists():
            raise OSError(28, "No space left on device")
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", full_until_the_reserve_is_freed)
    job_process.main(folder)
    assert (status().state, "No space left" in status().cause) == ("failed", True)
    assert hpner.load(earlier).tag(["Oslo"]) == hpner.load("crf").tag(["Oslo"])


@pytest.mark.parametrize("name", ["../out", "a/b", ".hidden", "", "crf", "x" * 200])
def test_a_name_that_is_unsafe_or_taken_is_refused(write, name):
    with pytest.raises(InputError):
        jobs.start(name, request(write(TINY_CORPUS)))
    assert not locations.home().exists()


def test_discarding_a_job_spares_checkpoints_that_it_did_not_make(write, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", lambda folder: None)
    jobs.start("grid", request(write(TINY_CORPUS)))
    hpner.load("crf").save(locations.home() / "models" / "grid" / "run")
    jobs.forget("grid")
    assert "grid/run" in catalog.users_models()
