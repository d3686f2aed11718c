import csv
import io

import pytest

from hpner.corpus.files import read_file
from hpner.system.errors import InputError

SENTENCES = [
    [("Vosk", "B-org"), (",", "I-org"), ("Sons", "I-org"), ('"', "O"), ("NA", "O"), (";", "O")],
    [("In", "O"), ("New Ullenby", "B-geo"), ("007", "O")],
]
EXPECTED = [
    (("Vosk", ",", "Sons", '"', "NA", ";"), [(0, 2, "org")]),
    (("In", "New Ullenby", "007"), [(1, 1, "geo")]),
]


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def rows(cells, between=()):
    """`cells` takes the sentence's number, the token's, the token and its tag."""
    return [
        row
        for number, sentence in enumerate(SENTENCES, start=1)
        for row in (
            *(cells(number, n, *pair) for n, pair in enumerate(sentence, start=1)),
            *between,
        )
    ]


SPARSE = [
    ["Sentence #", "Word", "Tag"],
    *rows(lambda s, n, w, t: [f"Sentence: {s}" * (n == 1), w, t]),
]
TABLES = {
    "an id on the first row": SPARSE,
    "an id on every row": [["sentence_id", "token", "label"], *rows(lambda s, n, w, t: [s, w, t])],
    "an id and no heading": rows(lambda s, n, w, t: [s, w, t]),
    "an id called id": [["id", "word", "tag"], *rows(lambda s, n, w, t: [s, w, t])],
    "token numbers": rows(lambda s, n, w, t: [n, w, t]),
    "empty rows between": [["word", "tag"], *rows(lambda s, n, w, t: [w, t], [["", ""]])],
    "no heading": rows(lambda s, n, w, t: [w, t], [[]]),
    "capitals, in another order": [["TAG", "SENT ID", "WORD"], *rows(lambda s, n, w, t: [t, s, w])],
    "pandas' index": [["", *SPARSE[0]], *([n, *row] for n, row in enumerate(SPARSE[1:]))],
    "a title": [["Words and tags, March"], [], *SPARSE],
    "empty rows and columns": [[*row, "", ""] for row in (*SPARSE[:3], [""] * 3, *SPARSE[3:], [])],
    "two files joined": [*SPARSE[:7], SPARSE[0], *SPARSE[7:]],
}
DIALECTS = {
    "commas": {},
    "semicolons": {"delimiter": ";"},
    "tabs": {"delimiter": "\t"},
    "all quoted": {"quoting": csv.QUOTE_ALL},
    "old Mac line ends": {"lineterminator": "\r"},
}


def content(sentences):
    return [(s.tokens, [(m.first, m.last, m.type) for m in s.mentions]) for s in sentences]


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("table", TABLES)
def test_a_table_as_spreadsheets_save_it_reads_as_a_clean_one(write, table, dialect):
    assert content(read_file(write(saved(TABLES[table], **DIALECTS[dialect]), "a.csv"))) == EXPECTED


def test_a_sentence_on_each_line_with_its_tags_inline(write):
    [sentence] = read_file(write("Oslo|NNP|I-LOC a|b|X|O grew|VBD|O\n"))
    assert (sentence.tokens, sentence.pos) == (("Oslo", "a|b", "grew"), ("NNP", "X", "VBD"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('word,tag\na,O\n",O\nb,O\n', ":3: a quotation mark is not closed"),
        ('word,tag\n",O\nb,O\n",O\n', ":2: a quotation mark is not closed"),
        ("word,tag\na,O\n,,O\n", ":3: too many columns"),
        ("word,pos,tag\na,X,O\nb,X,\n", ":3: missing tag"),
        ("a B-X\n\nb I-X\n\nc O\n\n" * 3, ":1: an empty line follows every token"),
        ("a\0 \0O\0\n\0", ":1: .*--encoding utf-16"),
        ("Part I\na B-X\n", ":1: this tag has no type, where others have"),
        ("PK\x03\x04", ": this is a binary file.* a spreadsheet"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused(write, text, message):
    with pytest.raises(InputError, match=rf"a\.csv{message}"):
        read_file(write(text, "a.csv"))
