"""A stopped `hpner tag --out` goes on from its stored progress. The examples are never edited.

For a new version: python -m tests.store.test_tag_progress_examples
"""

import shutil
from contextlib import chdir
from pathlib import Path
from unittest.mock import Mock, patch

import pandas as pd
import pytest

from hpner.models.tag_files import dealing, job, progress, shares
from tests.cli.runner import run

EXAMPLES = Path(__file__).absolute().parent / "examples"
EXAMPLE = EXAMPLES / "tag-progress" / str(progress.FORMAT_VERSION)  # no other version is read
RELEASE = "0.1.0"  # the number under which the example was made, which is in its job's key
READERS = {
    "table.csv": pd.read_csv,
    "table.parquet": pd.read_parquet,
    "folder": lambda out: pd.concat(pd.read_json(p, lines=True) for p in sorted(out.iterdir())),
}


def tag(out, release=RELEASE):
    """Know a file by its name alone, since a copy has other times and another inode."""
    with (
        patch.object(progress, "_key", lambda _job, source, _sidecar: source.name),
        patch.object(job, "metadata", Mock(version=lambda _name: release)),
    ):
        return run("tag", EXAMPLES / "3/models/names", "first.txt", "second.txt", "--out", out)


@pytest.mark.parametrize("out", READERS)
def test_a_finished_file_is_taken_from_the_progress(out, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLE, tmp_path / "example"))
    whole = Path(f"whole-{out}")
    assert tag(whole).status == 0
    Path("first.txt").write_text("This would be the result, if it were tagged again.")
    assert "Going on after 1 file" in tag(out).err
    assert len(READERS[out](whole)) >= 2
    pd.testing.assert_frame_equal(READERS[out](Path(out)), READERS[out](whole))


def test_another_release_leaves_a_stopped_runs_results_as_they_are(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLE, tmp_path / "example"))
    result = Path("folder/first.txt.jsonl")
    written = result.read_bytes()
    assert "a result is already here" in tag("folder", release="9.0.0").err
    assert result.read_bytes() == written


def make_example():
    fill = shares._fill

    def stopping_at_the_second(job, pieces):
        if pieces[0].source.name == "second.txt":
            raise KeyboardInterrupt
        fill(job, pieces)

    EXAMPLE.mkdir(parents=True)
    (EXAMPLE / "first.txt").write_text("Zorblat Works hired Zoë.\n")
    (EXAMPLE / "second.txt").write_text("Zoë left Zorblat Works.\n")
    one_file_a_share = patch.object(dealing, "_CHARACTERS_IN_A_SHARE", 1)
    with chdir(EXAMPLE), one_file_a_share, patch.object(shares, "_fill", stopping_at_the_second):
        for out in READERS:
            tag(out)


if __name__ == "__main__":
    make_example()
