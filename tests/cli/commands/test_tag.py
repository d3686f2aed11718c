import gc
import json
import tracemalloc
from collections import deque

import pytest

from hpner.corpus.files import stream_file
from hpner.corpus.reading import source_file
from hpner.corpus.reading.records import reader
from hpner.text.splitting import raw
from hpner.text.splitting.splitter import Splitter
from tests.cli.runner import run

COLUMNS = "-DOCSTART- O\n\nAnna B-PER\nBerg I-PER\nleft O\nOslo B-LOC\n. O\n\n"
KINDS = {
    "columns": (COLUMNS, stream_file),
    "records": ('{"tokens": ["Anna", "Berg", "left", "Oslo", "."]}\n', stream_file),
    "raw": ("Anna Berg left Oslo.\n", lambda path: raw.read_raw_text(path, Splitter())),
}


@pytest.mark.parametrize("kind", KINDS)
def test_reading_three_times_the_text_takes_no_more_memory(kind, write, monkeypatch, request):
    monkeypatch.setattr("hpner.corpus.reading.batches.SAMPLE_ROWS", 200)
    monkeypatch.setattr(reader, "_RECORDS_AT_ONCE", 200)
    monkeypatch.setattr("hpner.text.plain_files._CHARACTERS_READ", 2000)
    monkeypatch.setattr("hpner.text.splitting.pieces._CHARACTERS_AT_ONCE", 4000)
    (unit, read), peaks = KINDS[kind], []
    # A first reading fills Python's lists of free objects, which a collection would empty again.
    gc.disable()
    request.addfinalizer(gc.enable)
    deque(read(write(unit.removeprefix("-DOCSTART- O\n\n") * 6000)), maxlen=0)
    for copies in (1000, 3000):
        path = write(unit.removeprefix("-DOCSTART- O\n\n") * copies)
        tracemalloc.start()
        assert sum(1 for _ in read(path)) == copies
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert 0 < peaks[1] < 1.3 * peaks[0]


def test_a_task_is_tagged_once_however_far_apart_its_annotations_are(write, monkeypatch):
    monkeypatch.setattr(reader, "_RECORDS_AT_ONCE", 2)
    lines = [json.dumps({"text": f"Text {n}", "spans": [], "_input_hash": n}) for n in (1, 2, 3, 1)]
    path = write("\n".join(lines), "tasks.jsonl")
    assert [sentence.source.text for sentence in stream_file(path)] == [
        "Text 1",
        "Text 2",
        "Text 3",
    ]
    assert [sentence.document for sentence in stream_file(path)] == [0, 1, 2]


def test_only_a_file_that_is_held_whole_has_a_size_limit(write, monkeypatch):
    monkeypatch.setattr(source_file, "MOST_BYTES", 10)
    assert run("tag", "crf", write(COLUMNS)).status == 0
    assert "the limit" in run("tag", "crf", write('[\n{"text": "Oslo won"}]', "list.json")).err
    assert "the limit" in run("convert", write(COLUMNS), "--to", "jsonl").err


def test_many_files_get_what_each_gets_alone_and_a_bad_one_stops_no_other(write, tmp_path):
    files = [write(COLUMNS, "a.conll"), write(b"\xff", "b.conll"), write("Paris\nwon\n", "c")]
    out, options = tmp_path / "out", ["--threshold", "0.2"]
    result = run("tag", "crf", *files, "--out", out, "--workers", 1, *options)
    assert (result.status, result.out) == (1, "")
    assert "b.conll:1: not valid UTF-8" in result.err and "1 of 3 files could not" in result.err
    alone = {f"{f.name}.jsonl": run("tag", "crf", f, *options).out for f in files[::2]}
    assert {path.name: path.read_text() for path in out.iterdir()} == alone
    assert all('"label"' in lines for lines in alone.values())
    assert "--overwrite" in run("tag", "crf", *files, "--out", out).err


def test_no_result_takes_the_place_of_another_or_of_a_file_to_tag(write, tmp_path):
    one, twin, result = (write(COLUMNS, name) for name in ("x/a", "y/A", "x/a.jsonl"))
    assert run("tag", "crf", one, twin, "--out", tmp_path / "out").status == 0
    assert {*tmp_path.glob("out/*/*")} == {tmp_path / "out/x/a.jsonl", tmp_path / "out/y/A.jsonl"}
    assert (
        "both a file" in run("tag", "crf", one, result, "--out", result.parent, "--overwrite").err
    )
    assert result.read_text() == COLUMNS


def test_what_a_killed_worker_left_is_removed_and_nothing_else(write, tmp_path):
    left, others = (write("", f"out/.{name}.jsonl.12-34.hpner-partial") for name in "ab")
    run("tag", "crf", write(b"\xff", "a"), "--out", tmp_path / "out")
    assert not left.exists() and others.exists()
