"""Storage and jobs under a simulation of Windows's rules."""

import os
import subprocess
import threading
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

import hpner
from hpner.models.file_digests import files_digest
from hpner.system import extras, files, locations, windows
from hpner.system.errors import InputError
from hpner.training.options import Options, Scale
from hpner.workspace import jobs, names, unpacking
from hpner.workspace.job_folder import JobFolder, Status
from tests.cli.runner import run
from tests.windows_rules import windows_rules  # noqa: F401

pytestmark = pytest.mark.usefixtures("windows_rules")
MODELS = Path(__file__).parents[1] / "store/examples/3/models"
REQUEST = jobs.Request("model", "tiny", "tiny", Options("crf"), Scale())


def open_for_a_moment(path):
    threading.Timer(0.3, path.open("ab").close).start()


@pytest.fixture
def job(monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", lambda _: None)
    return JobFolder(locations.home() / "jobs" / jobs.start("mine", REQUEST))


def test_a_job_writes_its_status_while_a_page_reads_it(job):
    open_for_a_moment(job.path / "status.json")
    job.write_status(Status("finished"))
    assert job.status().state == "finished"


def test_a_page_reads_a_status_while_its_job_replaces_it(job, monkeypatch):
    denied = PermissionError(13, "Permission denied")
    content = (job.path / "status.json").read_bytes()
    monkeypatch.setattr(Path, "read_bytes", Mock(side_effect=[denied, content]))
    monkeypatch.setattr(Path, "exists", Mock(side_effect=denied))  # of a lock that is being deleted
    assert job.status().state == "interrupted"


def test_a_job_is_discarded_while_its_ending_process_has_the_log_open(job):
    open_for_a_moment(job.log)
    jobs.forget("mine")
    assert not list(job.path.parent.iterdir())


def test_a_job_gets_a_hidden_console_of_its_own(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", Mock())
    jobs.start("mine", REQUEST)
    create_no_window = 0x08000000
    assert subprocess.Popen.call_args.kwargs["creationflags"] == create_no_window


def test_a_folder_is_replaced_under_its_own_claim_which_then_works_again(write):
    folder = write("old", "out/old.txt").parent
    with files.claimed(folder), files.new_folder(folder, replacing=True) as staged:
        (staged / "new.txt").touch()
    with files.claimed(folder):
        assert (folder / ".hpner-lock").exists()
    assert list(folder.parent.rglob("*")) == [folder, folder / "new.txt"]


def test_an_ensemble_is_overwritten(tmp_path):
    for member, options in (("my-crf", []), ("my-perceptron", ["--overwrite"])):
        assert run("ensemble", MODELS / member, "--out", tmp_path / "out", *options).status == 0
    [member] = hpner.load(tmp_path / "out").model.members
    assert member.identity == hpner.load(MODELS / "my-perceptron").model.identity


def test_what_stays_open_is_named_and_left_whole(write, monkeypatch):
    monkeypatch.setattr(windows, "_PATIENCE_SECONDS", 0)
    path = write("old", "out/table.csv")
    in_use = "another program may have it open"
    with path.open():
        with pytest.raises(InputError, match=f"table.csv: .*{in_use}"):
            files.write_whole(path, b"new")
        with pytest.raises(InputError, match=f"out: .*{in_use}"):
            files.remove(path.parent)
        with pytest.raises(InputError, match=in_use), files.new_folder(path.parent, replacing=True):
            pass
    assert list(path.parents[1].rglob("*")) == [path.parent, path] and path.read_text() == "old"


def test_tagging_leaves_only_its_results(write, tmp_path):
    text, out = write("Zoë left Quenby.", "notes.txt"), tmp_path / "out"
    for place in (out, out / "all.csv"):
        assert run("tag", MODELS / "names", text, "--out", place).status == 0
    assert sorted(path.name for path in out.iterdir()) == ["all.csv", "notes.txt.jsonl"]


def test_a_file_that_is_written_again_has_another_digest(write, monkeypatch):
    def with_the_time_of_making(path):
        status = os.stat(path)  # noqa: PTH116
        return SimpleNamespace(st_size=3, st_mtime_ns=status.st_mtime_ns, st_ctime_ns=0)

    path = write("old")
    os.utime(path, (0, 0))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "stat", with_the_time_of_making)
        before = files_digest([path])
        path.write_text("new")
        after = files_digest([path])
    assert after != before


@pytest.mark.parametrize("name", ["nul", "CON", "aux.txt", "com1", "notes."])
def test_a_forbidden_name_is_refused_and_never_offered(name):
    with pytest.raises(InputError, match="Windows allows no folder"):
        names.check_name(name)
    names.check_name(names.free_name(name))


def test_an_upload_gets_a_name_that_is_allowed():
    assert unpacking.place_of("C:/prn/what?/console.txt") == Path("C_/_prn/what_/console.txt")


def test_an_install_command_has_quotes_that_cmd_knows():
    assert str(extras.missing("hf", "it")).endswith(f' install "{extras.EXTRAS["hf"]}"')
