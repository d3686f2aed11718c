import json
import zipfile

from tests.cli.runner import run
from tests.wheels import TINY_MODELS


def test_a_new_model_gets_a_new_version_and_replaces_its_wheel_only_if_asked(write, tmp_path):
    text = write("Zorblat Works hired Zoë.\r\n".encode("utf-16"), "notes.txt")
    out = tmp_path / "dist"

    def package(*more):
        return run("package", TINY_MODELS / "names", "--name", "firms", "--out", out, *more)

    first = package("--check", text)
    assert "from notes.txt: 1 of 1 mention" in first.err and "promises no precision" in first.err
    [old] = out.iterdir()
    assert json.loads(first.out)["wheel"] == str(old)
    with zipfile.ZipFile(old) as archive:
        about = archive.read(next(name for name in archive.namelist() if "METADATA" in name))
    assert b"onnxruntime" not in about and b"\nnames, packaged by hpner" in about

    again = package("--map", "FIRM=ORG")
    assert again.status == 1 and "already here" in again.err and list(out.iterdir()) == [old]
    assert "--check" in package("--version", "1.2").err  # the sample has none of its names
    assert package("--map", "FIRM=ORG", "--overwrite").status == 0
    names = {path.name for path in out.iterdir()}
    assert len(names) == 2 and "firms-1.2-py3-none-any.whl" in names and old.name not in names


def test_bad_input_gets_one_line_and_writes_nothing(write, tmp_path):
    out = tmp_path / "dist"
    for arguments, cause in [
        (["crf", "--name", "my-tagger"], "Try my_tagger"),
        (["crf", "--name", "firms", "--version", "one"], "a version is written like"),
        (["crf", "--name", "firms", "--check", tmp_path / "gone.txt"], "gone.txt"),
        (["crf", "--name", "firms", "--check", write(" \n", "empty.txt")], "empty.txt"),
        (["crf", "--name", "firms", "--out", write("", "file")], "not a folder"),
        (["nowhere", "--name", "firms"], "no such checkpoint"),
    ]:
        result = run("package", "--out", out, *arguments)
        assert result.status == 1 and cause in result.err and result.err.count("\n") == 1
    assert not out.exists()
