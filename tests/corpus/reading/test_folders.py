import re

import pytest

from hpner.corpus.inputs.finding import find_inputs
from hpner.corpus.reading.folders import WORKSPACE_PARTS
from hpner.models.removed_corpora import RECORD_NAME
from hpner.system import locations
from hpner.workspace.sources import sources_in


def to_tag(folder):
    return [each.path for each in find_inputs([folder], print)]


@pytest.mark.parametrize("search", [to_tag, sources_in])
def test_a_folder_that_is_the_workspace_gives_only_the_users_files(search, write, monkeypatch):
    texts = [write("Oslo", f"in/{name}") for name in ("a.txt", "more/models/b.txt")]
    folder = texts[0].parent
    monkeypatch.setenv("HPNER_HOME", str(folder))
    for name in ("reviews/a/marks.json", "cache/x/y.json", "corpora/c/train.txt", RECORD_NAME):
        write("{}", f"in/{name}")
    assert search(folder) == texts
    assert search(folder / "corpora") == [folder / "corpora/c/train.txt"]


def test_every_part_of_the_workspace_is_known():
    code = "".join(path.read_text("utf-8") for path in locations.PACKAGE.rglob("*.py"))
    parts = set(re.findall(r'home\(\)(?:\.absolute\(\))? / "([\w.-]+)"', code))
    assert {"models", "reviews"} <= parts <= WORKSPACE_PARTS


@pytest.mark.parametrize("search", [to_tag, sources_in])
def test_backups_are_left_out_and_links_to_each_other_are_followed_once(search, write, tmp_path):
    for name in ("a/x.txt", "a/x.txt.bak", "a/~$x.txt", "b/y.txt", "Thumbs.db"):
        write("Oslo", f"in/{name}")
    top = tmp_path / "in"
    (top / "a/to-b").symlink_to(top / "b")
    (top / "b/to-a").symlink_to(top / "a")
    found = [path.relative_to(top).as_posix() for path in search(top)]
    assert found == ["a/to-b/y.txt", "a/x.txt", "b/to-a/x.txt", "b/y.txt"]
