import csv
import io

import pytest

from hpner.evaluation.verifying import sheets
from hpner.evaluation.verifying.review import Item, Review
from hpner.system.errors import InputError

MENTIONS = ["Oslo", "1-2", "=SUM(A1)", 'Łódź; "Zoë",\nInc', "東京", "TRUE"]
ITEMS = tuple(Item("@ in\t", text, ", said he", "LOC", 0.87654, "a", 5) for text in MENTIONS)
REVIEW = Review("crf", "news", 50, ITEMS).with_marks([True])
MARKS = {1: True, 2: False, 3: True, 4: False, 5: True}


def marked_rows(words=("y", "n")):
    heading, *rows = csv.reader(io.StringIO(sheets.write_sheet(REVIEW).decode("utf-8-sig")))
    for row, mark in zip(rows, MARKS.values(), strict=True):
        row[1] = words[not mark]
    return [heading, *rows]


def saved(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding, "replace")


def test_a_sheet_has_the_unmarked_mentions_with_no_score_and_no_formula():
    _, *rows = marked_rows()
    assert [row[3] for row in rows[:2]] == ["[1-2]", "[=SUM(A1)]"] and len(rows) == 5
    assert b"876" not in sheets.write_sheet(REVIEW)
    assert not any(cell.startswith(("=", "@", "+", "-")) for row in rows for cell in row)


@pytest.mark.parametrize(
    ("words", "encoding", "delimiter"),
    [
        (("Y", " N "), "utf-8-sig", ","),
        (("TRUE", "FALSE"), "cp1252", ";"),
        (("1", "0"), "utf-16", "\t"),
        (("right", "no"), "shift-jis", ","),
        (("yes", "wrong"), "mac-roman", ","),
    ],
)
def test_the_marks_come_back_however_a_spreadsheet_sorts_and_saves(
    write, words, encoding, delimiter
):
    heading, *rows = marked_rows(words)
    rows = [["note", *row] for row in (heading, *rows[::-1])]
    content = saved([["Marked by Zoë"], [], *rows, [""] * 6], encoding, delimiter=delimiter)
    assert sheets.read_sheet(REVIEW, write(content, "sheet.csv")) == MARKS


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        (1, "", "sheet.csv:3: this row has no mark"),
        (1, "maybe", "sheet.csv:3: 'maybe' is not a mark"),
        (0, "v1-0000-3", "sheet.csv:3: the id 'v1-0000-3' is not of this review's sample"),
        (0, "v2-0000-3", "it has format version 2, .* upgrade hpner"),
        (3, "[Bergen]", r"sheet.csv:3: the mention here is '\[Bergen\]'"),
        (2, "ORG", "sheet.csv:3: the type here is 'ORG'"),
    ],
)
def test_a_changed_or_unmarked_row_is_refused_by_its_line(write, column, cell, cause):
    rows = marked_rows()
    rows[2][column] = cell
    with pytest.raises(InputError, match=cause):
        sheets.read_sheet(REVIEW, write(saved(rows), "sheet.csv"))


def test_a_sheet_that_does_not_match_the_review_is_refused(write):
    rows = marked_rows()
    for review, content, cause in [
        (REVIEW, saved(rows[:-1]), "lacks 1 row"),
        (REVIEW, saved([*rows, rows[1]]), ":7: this mention is on line 2 too"),
        (REVIEW, saved(rows[1:]), "not a review's sheet"),
        (REVIEW, b"PK\x03\x04", "save as text or CSV"),
        (REVIEW.with_marks([True, False]), saved(rows), ":2: this mention has since been marked"),
        (Review("crf", "news", 50, ITEMS[::-1]).with_marks([]), saved(rows), "not of this review"),
    ]:
        with pytest.raises(InputError, match=cause):
            sheets.read_sheet(review, write(content, "sheet.csv"))
