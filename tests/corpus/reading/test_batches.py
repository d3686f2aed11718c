"""A table must read the same wherever its batches of rows end."""

import os
from pathlib import Path

import pytest

from hpner.corpus.files import read_file, stream_file
from hpner.corpus.reading import batches
from hpner.corpus.reading.options import ReadOptions

SENTENCE = "Anna B-PER\nBerg I-PER\nleft O\nOslo B-LOC\n. O\n\n"
LATE_MARK = SENTENCE * 6 + "-DOCSTART- O\n\n" + SENTENCE
WITH_IDS = "doc,sentence,word,tag\n" + "".join(
    f"{n // 2},{n},Anna,B-PER\n,,Berg,I-PER\n\n,,left,O\n" for n in range(12)
)


@pytest.mark.parametrize(
    "table",
    [LATE_MARK, LATE_MARK.replace(" ", ","), f"# id = 1\n# a = b\n{SENTENCE}" * 8, WITH_IDS],
    ids=["late mark", "late mark in CSV", "comments", "ids"],
)
@pytest.mark.parametrize("read", [read_file, stream_file])
def test_the_size_of_a_batch_changes_nothing(table, read, write, monkeypatch):
    path = write(table)
    expected = list(read(path))
    assert len(expected) >= 7
    for size in range(16, 24):
        monkeypatch.setattr(batches, "SAMPLE_ROWS", size)
        assert list(read(path)) == expected


def test_a_pipe_says_how_many_sentences_came_long_before_its_first_mark(monkeypatch):
    monkeypatch.setattr(batches, "SAMPLE_ROWS", 20)
    notes = []
    lines = iter(LATE_MARK.splitlines(keepends=True))
    sentences = list(stream_file(Path(os.devnull), ReadOptions(hear=notes.append), lines))
    assert [each.document for each in sentences] == [None] * 6 + [1]
    assert "are in none: 6" in str(notes[0])
