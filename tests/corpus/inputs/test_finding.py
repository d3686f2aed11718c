import os

from hpner.corpus.inputs.finding import find_inputs, identity


def test_all_that_is_in_a_folder_is_listed_or_told_of(write, tmp_path):
    top = tmp_path / "in"
    texts = [write("Oslo", f"in/{name}") for name in ("a/x.txt", "b/x.txt", "c.txt")]
    for name in (".git/config", "c.ann", "reading.json"):
        write("", f"in/{name}")
    write("document,start,end,text,type,score,promised\r\n", "in/old.csv")
    output = write("", "in/table.csv")
    (top / "a" / "up").symlink_to(top)
    (top / "gone").symlink_to(top / "nowhere")
    os.mkfifo(top / "pipe")

    said = []
    inputs = find_inputs([top, texts[0]], said.append, [identity(output.stat())])
    assert [each.path for each in inputs if not each.fault] == texts
    assert [each.path.name for each in inputs if each.fault] == ["gone", "pipe"]
    for name in (".git", "c.ann", "reading.json", "old.csv", "table.csv", "a/up", "a/x.txt"):
        assert str(top / name) in "\n".join(said)


def test_an_empty_folder_and_a_missing_file_are_faults(tmp_path):
    empty, missing = find_inputs([tmp_path, tmp_path / "no.txt"], print)
    assert "holds no files" in empty.fault and "No such file" in missing.fault


def test_a_name_that_is_not_utf_8_can_still_be_written(write, tmp_path):
    write("Oslo", os.fsdecode(b"in/caf\xe9.txt"))
    [found] = find_inputs([tmp_path / "in"], print)
    assert found.name.encode().endswith(rb"caf\udce9.txt") and found.path.read_text() == "Oslo"
