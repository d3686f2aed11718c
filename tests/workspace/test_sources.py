from pathlib import Path

import pytest

from hpner.system.errors import InputError
from hpner.workspace import sources, unpacking, uploads
from tests.archives import zipped


def found(*names):
    """The sources among uploads with these names."""
    staged = uploads.Staged([(name, b"") for name in names])
    return [path.relative_to(staged.folder).as_posix() for path in staged.files]


def brat(*stems):
    return [stem + ending for stem in stems for ending in (".txt", ".ann")]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (brat("train/a", "test/b"), ["train", "test"]),
        (brat("c/train/a", "c/train/b", "c/dev/a"), ["c/dev", "c/train"]),
        (brat("c/train/x/a", "c/train/y/a", "c/test/x/a"), ["c/test", "c/train"]),
        (brat("c/2019/a", "c/2020/b"), ["c"]),
        (brat("runs/ours/a", "runs/theirs/a"), ["runs/ours", "runs/theirs"]),
        ([*brat("c/train/a"), "c/test.conll"], ["c/test.conll", "c/train"]),
        ([*brat("c/a"), "c/annotation.conf", "c/README.txt"], ["c"]),
        (["r/a.txt", "r/b.txt", "r/README.md", "r/.DS_Store", "r/a.txt~"], ["r/a.txt", "r/b.txt"]),
        (["c/test/0.parquet", "c/test/1.parquet"], ["c/test"]),
        (["Zoë's (2) & co.conll"], ["Zoë's (2) & co.conll"]),
    ],
)
def test_what_is_read_together_is_one_source(names, expected):
    assert found(*names) == expected


def test_an_archive_is_a_folder_of_its_name_without_what_a_mac_adds():
    names = [*brat("docs/a"), "__MACOSX/docs/._a.ann", "../../up.conf"]
    staged = uploads.Staged([("train.zip", zipped(dict.fromkeys(names, b"")))])
    assert staged.files == [staged.folder / "train.zip"]
    assert (staged.folder / "train.zip/up.conf").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04 cut short", "cannot be unpacked"),
        (zipped({}), "holds no files"),
        (zipped({"a.txt": bytes(2_000_000)}), "unpacked, it holds 2 MB"),
        (zipped({"a/b": b"", "a\\b": b""}), "two of the files have this name"),
    ],
    ids=["damaged", "empty", "large", "twins"],
)
def test_a_bad_archive_is_refused_by_its_name(monkeypatch, content, cause):
    monkeypatch.setattr(unpacking, "MOST_BYTES", 10**6)
    with pytest.raises(InputError, match=f"mine.zip.*{cause}"):
        uploads.Staged([("mine.zip", content)])


@pytest.mark.parametrize(
    ("names", "splits"),
    [
        (["gold.conll", "more.conll"], ["test", "train"]),
        (["train.zip/docs", "test.zip/dev"], ["train", "dev"]),
        (["c/train.txt", "c/labels.txt"], ["train", None]),
    ],
)
def test_a_split_is_guessed_from_the_nearest_name_that_tells(names, splits):
    assert sources.likely_splits([*map(Path, names)]) == splits


@pytest.mark.parametrize(
    ("names", "systems"),
    [
        (["runs/a.txt", "runs/b.txt"], ["a", "b"]),
        (["ours.zip/dev.txt", "ours.zip/test.txt"], ["ours", "ours"]),
        (["r/v1.5/test.txt", "r/v2/test.txt", "r/v2/big.txt"], ["v1.5", "v2", "v2-big"]),
    ],
)
def test_a_systems_splits_share_its_name(names, systems):
    assert sources.likely_system_names([*map(Path, names)]) == systems
