import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import hpner
from hpner.models.tag_files import dealing
from tests.cli.runner import run

TEXTS = {
    "in/a/notes.txt": "😀😀 Anna Berg left Oslo.\r\n\r\nThen Tova Lind came to Paris.\r\n",
    "in/b/notes.txt": "👩‍👩‍👧 Germany beat France, said John Smith.",
    "in/empty.txt": "",
}
RECORDS = {"=7": "\r\n 😀 Peter Jones of Reuters\r\nleft London.", "007": "Bonn, Germany"}


@pytest.fixture
def tree(write, tmp_path, monkeypatch):
    """Give each document's text, under its name in the table."""
    monkeypatch.chdir(tmp_path)
    for name, text in TEXTS.items():
        write(text, name)
    documents = dict(TEXTS)
    for suffix in ("csv", "jsonl", "parquet"):
        records = {f"{key}{suffix}": text for key, text in RECORDS.items()}
        frame = pd.DataFrame({"id": [*records], "text": [*records.values()]})
        if suffix == "jsonl":
            frame.to_json("in/records.jsonl", orient="records", lines=True)
        else:
            getattr(frame, f"to_{suffix}")(f"in/records.{suffix}", index=False)
        documents |= records
    return documents


def rows_in(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_csv_parquet_and_the_data_frame_have_the_same_rows_which_index_whole_documents(tree):
    frame = hpner.load("crf").mentions(tree)
    assert set(frame.document) == tree.keys() - {"in/empty.txt"}
    assert [tree[row.document][row.start : row.end] for row in frame.itertuples()] == [*frame.text]

    assert run("tag", "crf", "in", "--out", "table.parquet").status == 0
    pd.testing.assert_frame_equal(pd.read_parquet("table.parquet"), frame, atol=2e-6)

    printed = run("tag", "crf", "in", "--to", "csv").out
    assert run("tag", "crf", "in", "--to", "csv", "--out", "out").status == 0
    assert Path("out/mentions.csv").read_bytes().decode() == printed
    guarded = frame.assign(document=frame.document.str.replace("=", "'="))
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(printed)), guarded, atol=2e-6)
    assert sorted(path.name for path in Path().iterdir()) == ["in", "out", "table.parquet"]


def test_json_lines_say_their_record_and_their_file_and_read_back_apart(tree, write):
    printed = run("tag", "crf", "in").out
    records = [json.loads(line) for line in printed.splitlines()]
    for record in records:
        text, start = tree[record.get("id", record["meta"]["file"])], record["meta"]["start"]
        assert text[start : start + len(record["text"])] == record["text"]
    assert len({each.document for each in hpner.read(write(printed, "back.jsonl"))}) == 8

    assert run("tag", "crf", "in", "--out", "out").status == 0
    results = sorted(Path("out").rglob("*.jsonl"))
    assert [str(path) for path in results[:2]] == ["out/a/notes.txt.jsonl", "out/b/notes.txt.jsonl"]
    assert "".join(path.read_text() for path in results) == printed


def test_a_large_file_that_is_cut_up_gives_what_it_would_whole(write, monkeypatch, sample_dev):
    monkeypatch.setattr("hpner.text.passages.PASSAGE_TOKENS", 100)
    texts = [" ".join(sentence.tokens) for sentence in sample_dev[:40]]
    files = [
        write("\r\n".join(texts), "a.txt"),
        write("\n".join(json.dumps({"id": n, "text": t}) for n, t in enumerate(texts)), "b.jsonl"),
        write("-DOCSTART- O\n\n" + "\n\n".join(t.replace(" ", "\n") for t in texts), "c.conll"),
    ]

    def tables():
        printed = run("tag", "distilled", *files, "--to", "csv", "--workers", 1).out
        return pd.read_csv(io.StringIO(printed))

    whole = tables()
    monkeypatch.setattr(dealing, "_LARGE_LIMITS", (0, 0))
    monkeypatch.setattr(dealing, "_CHARACTERS_IN_A_SHARE", 500)
    pd.testing.assert_frame_equal(tables(), whole, atol=2e-6, rtol=0)
    assert len(whole) > 100


@pytest.mark.parametrize("is_large", [False, True])
def test_a_bad_file_is_reported_and_adds_no_row_and_stops_no_other(
    tree, write, monkeypatch, is_large
):
    good = run("tag", "crf", "in", "--to", "csv").out
    if is_large:
        monkeypatch.setattr(dealing, "_LARGE_LIMITS", (0, 0))
        monkeypatch.setattr(dealing, "_CHARACTERS_IN_A_SHARE", 1)
        monkeypatch.setattr("hpner.corpus.reading.records.reader._RECORDS_AT_ONCE", 1)
    write(b"\x89PNG\0", "in/a/logo.png")
    write('{"text": "Oslo won."}\n' * 3 + "{\n", "in/b/cut.jsonl")
    result = run("tag", "crf", "in", "gone.txt", "--out", "table.csv")
    assert result.status == 1 and "3 of 9 files could not be tagged" in result.err
    for fault in ("in/a/logo.png: this is a binary", "in/b/cut.jsonl:4: invalid", "gone.txt: No"):
        assert fault in result.err
    table = pd.read_csv("table.csv")
    pd.testing.assert_frame_equal(table, pd.read_csv(io.StringIO(good)), atol=2e-6)


def test_a_file_that_the_model_refuses_stops_no_other(tree, write, monkeypatch):
    def check_spaces(text):
        if "Germany beat" in text:
            raise ValueError("odd")
        return text

    monkeypatch.setattr("hpner.text.splitting.splitter.with_breaks", check_spaces)
    result = run("tag", "crf", "in/a", "in/b", "--to", "csv")
    assert result.status == 1 and "in/b/notes.txt: hpner failed: ValueError" in result.err
    assert {row["document"] for row in rows_in(result.out)} == {"in/a/notes.txt"}


def test_results_inside_the_folder_are_never_read_as_input(tree):
    before = run("tag", "crf", "in", "--to", "csv").out
    for out in ("in/table.csv", "in/table.parquet", "in/tagged", "in"):
        for _ in range(2):
            assert run("tag", "crf", "in", "--out", out, "--overwrite").status == 0
    after = run("tag", "crf", "in", "--to", "csv")
    assert after.out == before == Path("in/table.csv").read_bytes().decode()
    assert "hpner's own results, left out" in after.err
    assert not [*Path("in").rglob("*.jsonl.jsonl.jsonl")]


def test_a_table_replaces_nothing_unasked_and_never_an_input(tree, write):
    old = write("mine", "table.csv")
    assert "--overwrite" in run("tag", "crf", "in", "--out", old).err
    assert run("tag", "crf", "gone", "lost", "--out", old, "--overwrite").status == 1
    assert old.read_text() == "mine"
    assert run("tag", "crf", "gone", "--out", "new").status == 1 and not Path("new").exists()
    result = run("tag", "crf", "in", "--out", "in/records.csv", "--overwrite")
    assert "both a file to tag" in result.err and len(pd.read_csv("in/records.csv")) == 2


def test_ids_that_repeat_are_told_of(write):
    files = [write('{"id": 1, "text": "Oslo won."}', f"{name}/part.jsonl") for name in "ab"]
    assert "the id of an earlier one" in run("tag", "crf", *files, "--to", "csv").err


def test_a_brat_folder_is_one_corpus_as_json_lines_and_its_texts_in_a_table(write, tmp_path):
    text = write("Anna Berg left Oslo.", "brat/a.txt")
    write("T1\tLOC 15 19\tOslo\n", "brat/a.ann")
    assert run("tag", "crf", text.parent, "--out", tmp_path / "out").status == 0
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["brat.jsonl"]
    rows = rows_in(run("tag", "crf", text.parent, "--to", "csv").out)
    assert {row["document"] for row in rows} == {str(text)}


@pytest.mark.parametrize(
    ("file", "documents"),
    [
        ("in/a/notes.txt", {"-"}),
        ("in/records.csv", {"=7csv", "007csv"}),
        ("in/records.parquet", {"=7parquet", "007parquet"}),
    ],
)
def test_a_pipe_goes_in_and_parquet_comes_out(tree, write, file, documents):
    names = write("name,type\nOslo,LOC\nLondon,LOC\nBonn,LOC\n", "names.csv")
    assert run("dictionary", names, "--out", "places").status == 0  # it starts without torch
    command = [sys.executable, "-m", "hpner", "tag", "places", "-", "--to", "parquet"]
    printed = subprocess.check_output(command, input=Path(file).read_bytes())
    table = pd.read_parquet(io.BytesIO(printed))
    texts = tree | {"-": TEXTS["in/a/notes.txt"]}
    assert set(table.document) == documents
    assert [texts[row.document][row.start : row.end] for row in table.itertuples()] == [*table.text]


def test_the_name_in_out_is_taken_at_its_word(write, tmp_path):
    tag = ("tag", "crf", write("Anna Berg flew to Oslo.", "a.txt"), "--out")
    assert run(*tag, f"{tmp_path}/v1.2/", "--to", "csv").status == 0
    assert (tmp_path / "v1.2/mentions.csv").is_file()
    assert "will be a folder" in run(*tag, tmp_path / "o.jsonl").err
    assert (tmp_path / "o.jsonl/a.txt.jsonl").is_file()
    refused = run(*tag, tmp_path / "o.csv", "--to", "parquet")
    assert refused.status == 1 and "change one" in refused.err
