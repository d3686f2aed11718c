import csv
import io
import json
import os
import pty
import threading
import time

import pandas as pd
import pytest

from hpner.cli.shared import keys
from hpner.workspace import reviews
from tests.cli.runner import run
from tests.reviewing import assert_same_mentions, by_gold, write_texts


@pytest.fixture
def verify(tmp_path, monkeypatch):
    folder = write_texts(tmp_path / "news")

    def verify(answers, *more):
        monkeypatch.setattr("sys.stdin", io.StringIO(answers))
        return run("verify", "crf", folder, "--precision", "LOC=0.7", "--marks", 20, *more)

    return verify


def test_a_review_stops_and_goes_on_and_its_tagger_gives_the_kept_mentions(verify, tmp_path):
    out = tmp_path / "out"
    stopped = verify("y\nn\nu\nyes\nN\n", "--out", out)
    assert stopped.status == 1 and "17 to go" in stopped.err and not out.exists()
    assert stopped.err.index("can show at best") < stopped.err.index("Mention 1 of 20")
    review = reviews.read("crf-on-news")
    assert review.marks[:4] == (True, True, False, None)
    assert (
        f"[[{review.items[0].mention}]]" in stopped.err and "0." not in stopped.err.split("\n\n")[1]
    )
    assert "'maybe' is not a mark" in verify("maybe y").err

    done = verify("y " * 17, "--out", out)
    assert done.status == 0 and json.loads(done.out)["thresholds"]["LOC"] is not None
    assert "Mention 3 of" not in done.err
    tagged = run("tag", out, tmp_path / "news", "--to", "csv").out
    assert ",True\n" in tagged
    assert_same_mentions(tmp_path / "out-tables/mentions.csv", pd.read_csv(io.StringIO(tagged)))


def test_marks_go_out_to_a_sheet_and_come_back(verify, tmp_path):
    sheet = tmp_path / "sheet.csv"
    assert verify("", "--to-sheet", sheet).status == 0
    assert "already here" in verify("", "--to-sheet", sheet).err
    heading, *rows = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    expected = tuple(map(by_gold, reviews.read("crf-on-news").items))
    for count in (19, 20):
        for row, mark in zip(rows[:count], expected, strict=False):
            row[1] = "ny"[mark]
        with sheet.open("w", newline="") as file:
            csv.writer(file).writerows([heading, *rows])
        result = run("verify", "--review", "crf-on-news", "--from-sheet", sheet)
        assert (result.status, reviews.read("crf-on-news").marked) in [(1, 0), (0, 20)]
        assert ("sheet.csv:21: this row has no mark" in result.err) == (count == 19)
    assert reviews.read("crf-on-news").marks == expected
    assert "give --review alone" in run("verify", "--review", "crf-on-news", "--marks", 5).err


def test_with_no_promise_it_prints_null_or_fails_and_writes_nothing(verify, tmp_path):
    failed = verify("n\n" * 20, "--out", tmp_path / "out")
    assert failed.status == 1 and not (tmp_path / "out").exists()
    assert "nothing is written" in failed.err and "0 were right" in failed.err
    assert json.loads(verify("").out)["thresholds"] == {"LOC": None}


def test_a_held_key_counts_once(monkeypatch):
    keyboard, terminal = pty.openpty()

    def press():
        # A held key gives one, and after a delay a stream. Then come an arrow and two presses.
        for typed in (b"y", b"y" * 20, b"\x1b[A", b"n", b"n", b"\x04"):
            time.sleep(0.35)
            os.write(keyboard, typed)

    monkeypatch.setattr(keys, "_DELAY_SECONDS", 60)
    with os.fdopen(terminal) as stdin:
        monkeypatch.setattr("sys.stdin", stdin)
        os.write(keyboard, b"n")  # typed before any question
        time.sleep(0.1)
        with keys.answers() as answers:
            threading.Thread(target=press).start()
            assert list(answers) == ["y", "n", "n"]
    os.close(keyboard)


def test_a_review_of_standard_input_says_how_to_go_on(monkeypatch):
    text = io.BufferedReader(io.BytesIO(b"Anna Berg flew to Oslo."))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(text))
    stopped = run("verify", "crf", "-", "--precision", "LOC=0.5")
    assert stopped.status == 1 and "hpner verify --review crf-on-standard_input" in stopped.err


def test_its_own_sheet_and_export_in_the_folder_change_nothing(verify, tmp_path):
    assert verify("", "--to-sheet", tmp_path / "news/sheet.csv").status == 0
    first = verify("y " * 20, "--out", tmp_path / "news/out")
    assert first.status == 0
    assert verify("", "--out", tmp_path / "news/out", "--overwrite").out == first.out
    assert json.loads(verify("").out) == json.loads(first.out) | {"tables": None}


def test_its_tables_in_the_folder_are_no_part_of_the_text(verify, tmp_path):
    first = verify("y " * 20, "--per", "name", "--tables", tmp_path / "news/kept")
    again = verify("", "--per", "name")
    assert json.loads(again.out)["collection"] == json.loads(first.out)["collection"]
