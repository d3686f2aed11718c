"""`hpner tag --out` after a stop, and on any workers."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import LocalCluster

from hpner.models.tag_files import dealing, running, shares
from tests.cli.runner import run

FILES = 6


@pytest.fixture(autouse=True)
def _files(write, tmp_path, monkeypatch):
    """Small files that make three shares, and a large one of four pieces."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(dealing, "_CHARACTERS_IN_A_SHARE", 100)
    monkeypatch.setattr(dealing, "_LARGE_LIMITS", (150, 150))
    for number in range(FILES):
        write(f"Anna Berg left Oslo {number} times.", f"in/{number}.txt")
    records = (json.dumps({"id": n, "text": f"Paris won {n} times."}) for n in range(8))
    write("\n".join(records), "in/records.jsonl")


@pytest.fixture
def tag(monkeypatch):
    """Run the command, perhaps only for so many shares, and give the documents that it tagged."""
    fill = shares._fill

    def tag(*arguments, model="crf", stop_after=None, status=0):
        tagged = []

        def counting(job, pieces):
            if len(tagged) == stop_after:
                raise KeyboardInterrupt
            tagged.append([document.name for piece in pieces for document in piece.documents])
            fill(job, pieces)

        monkeypatch.setattr(shares, "_fill", counting)
        result = run("tag", model, "in", *arguments)
        assert result.status == (status if stop_after is None else 130), result.err
        return [name for share in tagged for name in share]

    return tag


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


@pytest.mark.parametrize("form", ["jsonl", "csv", "parquet"])
def test_a_stopped_run_goes_on_where_it_was_and_leaves_only_its_results(tag, form):
    everything = tag("--to", form, "--out", "whole")
    parts = [tag("--to", form, "--out", "out", stop_after=count) for count in (2, 3)]
    assert form == "jsonl" or not Path(f"out/mentions.{form}").exists()
    parts.append(tag("--to", form, "--out", "out"))
    assert [len(part) for part in parts] == [4, 6, 4]
    assert [name for part in parts for name in part] == everything
    assert contents("out") == contents("whole")
    assert not tag("--to", form, "--out", "out", status=1)  # a finished result is not replaced


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_a_file_that_has_changed_is_tagged_again_even_at_its_old_size_and_time(tag, form):
    tag("--to", form, "--out", "out", stop_after=2)
    changed = Path("in/1.txt")
    before = changed.stat()
    changed.write_text(changed.read_text().replace("Oslo", "Bonn"))
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert tag("--to", form, "--out", "out")[:2] == ["in/1.txt", "in/4.txt"]
    tag("--to", form, "--out", "whole")
    assert contents("out") == contents("whole")


@pytest.mark.parametrize("other", [["--threshold", 1], ["--map", "LOC=GPE"], ["--text"], "ssvm"])
def test_nothing_of_another_model_or_other_settings_is_used(tag, other):
    model, options = (other, []) if other == "ssvm" else ("crf", other)
    for out in ("out/table.csv", "out"):
        tag("--out", out, stop_after=2)
    assert "in/0.txt" in tag("--out", "out/table.csv", *options, model=model)
    assert not tag("--out", "out", *options, model=model, status=1)  # those results are not its own
    assert "in/0.txt" in tag("--out", "out", "--overwrite", *options, model=model)


def test_a_result_that_was_lost_or_progress_that_is_damaged_costs_only_time(tag):
    tag("--out", "out", stop_after=2)
    Path("out/2.txt.jsonl").unlink()
    assert tag("--out", "out")[:2] == ["in/2.txt", "in/4.txt"]
    tag("--out", "table.csv", stop_after=2)
    [progress] = Path().glob(".*/*.sqlite")
    assert progress.parent.stat().st_mode & 0o077 == 0  # it holds the user's text
    progress.write_bytes(b"damaged" * 1000)
    assert tag("--out", "table.csv")[0] == "in/0.txt"


@pytest.fixture
def places(write):
    """A model that starts without torch."""
    names = write("name,type\nOslo,LOC\nParis,LOC\n", "names.csv")
    assert run("dictionary", names, "--out", "places").status == 0
    return "places"


def test_workers_and_a_cluster_give_the_same_table(places, monkeypatch):
    alone = run("tag", places, "in", "--to", "csv", "--workers", 1).out
    assert alone.count("\n") == 1 + FILES + 8
    counts = []
    open_workers = running.open_workers

    def noting(count, *more):
        counts.append(count)
        return open_workers(count, *more)

    monkeypatch.setattr(running, "open_workers", noting)
    monkeypatch.setattr(running, "default_count", lambda _: 2)
    assert run("tag", places, "in", "--to", "csv").out == alone and counts == []
    monkeypatch.setattr(running, "_CHARACTERS_FOR_A_WORKER", 100)
    assert run("tag", places, "in", "--to", "csv").out == alone and counts == [2]
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    local["worker_dashboard_address"] = "127.0.0.1:0"
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **local) as cluster:
        address = cluster.scheduler_address
        assert run("tag", places, "in", "--to", "csv", "--scheduler", address).out == alone


def test_a_killed_run_keeps_others_out_until_it_dies_and_then_goes_on(places, write):
    write("Oslo won. " * 10_000, "in/long.txt")  # a full share, which is done before the pipe ends
    os.mkfifo("pipe")
    arguments = ["tag", places, "in", "pipe", "--out", "out/table.csv"]
    with subprocess.Popen([sys.executable, "-m", "hpner", *arguments, "--workers", "1"]) as process:
        try:
            with Path("pipe").open("w"):  # it opens once the command has come to it
                assert "another run is writing here" in run(*arguments).err
                process.kill()
                process.wait()
        finally:
            process.kill()
    Path("pipe").unlink()
    write("Paris won.", "pipe")
    result = run(*arguments)
    assert f"Going on after {FILES + 2} files" in result.err
    assert contents("out") == {"table.csv": run(*arguments[:4], "--to", "csv").out.encode()}
