import io
import sys

import pandas as pd
import pytest

from hpner.corpus.inputs.finding import find_inputs
from hpner.corpus.inputs.reading import InputReader
from hpner.corpus.reading.options import ReadOptions
from hpner.system.errors import InputError
from hpner.system.locations import POINT_NAME

PROSE = "Anna Berg flew to Oslo."


def documents(path, **options):
    [source] = find_inputs([path], print)
    return list(InputReader(ReadOptions(**options)).documents(source))


def texts(path, **options):
    return [each.text() for each in documents(path, **options)]


def pipe(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(content))))


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("id,text,label\n1,Acme,company\n2,Bo Lind,person\n", ["Acme", "Bo Lind"]),
        ("id,text,label\n" + "".join(f"{n},,no\n" for n in range(200)) + "a,Bo,no\n", ["Bo"]),
        ("id,text\n1,Oslo\n2,Rome\n2,Rome\n", ["Oslo", "Rome", "Rome"]),
        ("text\nOslo\nRome\n\n", ["Oslo", "Rome"]),
        ("document,text\na,Oslo\na,Rome\n", ["Oslo", "Rome"]),
        ("text,road\nOslo,I-95\nRome,B-52\n", ["Oslo", "Rome"]),
        (f"id,word,text\n1,flew,{PROSE}\n2,Oslo,{PROSE}\n", [PROSE, PROSE]),
        (f"id,data,content\n1,2020-01-01,{PROSE}\n", [PROSE]),
        ("id,text,label\n1,Oslo,B-LOC\n2,won,O\n", ["Oslo won"]),
        ("text,label\nOslo,LOC\nwon,O\n,\nBo,PER\n", ["Oslo won", "Bo"]),
        ("sentence_id,text\n1,Oslo\n1,won\n2,Bo\n", ["Oslo won", "Bo"]),
        ("sentence,word\n1,Oslo\n1,won\n2,Bo\n", ["Oslo won", "Bo"]),
        ("sentence,word\nBo is in,Bo\nBo is in,is\nBo is in,in\n", ["Bo is in"]),
    ],
)
def test_a_table_of_texts_is_records_unless_it_clearly_is_tokens(write, table, expected):
    assert texts(write(table, "a.csv")) == expected


@pytest.mark.parametrize("table", ["id,text\n1,Oslo\n1,won\n", "id,text\n1,Oslo\n2,won\n,\n"])
def test_a_table_that_could_be_either_is_refused_until_an_option_settles_it(write, table):
    path = write(table + "3,Bo\n3,left\n", "a.csv")
    with pytest.raises(InputError, match=r"a\.csv:1: .*--keys text=text or --keys tokens=text"):
        texts(path)
    assert texts(path, keys="text=text") == ["Oslo", "won", "Bo", "left"]
    assert texts(path, keys="tokens=text") == ["Oslo won", "Bo left"]


def test_a_date_under_data_is_not_the_text(write):
    record = '{"id": 1, "data": "2020-01-01", "%s": "Anna Berg flew to Oslo."}'
    assert texts(write(record % "content", "a.jsonl")) == [PROSE]
    table = write(f"id,data,texto\n1,2020-01-01,{PROSE}\n", "a.csv")
    for path in (table, write(record % "texto", "b.jsonl")):
        with pytest.raises(InputError, match=r":1: .*'texto'.*--keys text="):
            texts(path)
        assert texts(path, keys="text=texto") == [PROSE]


@pytest.mark.parametrize(
    "text",
    [
        "Anna Berg, O\nJohn Smith, O\nBill Clinton, A\n",
        "Anna Berg O\nJohn Smith O\n",
        f"{PROSE}\nJohn Smith lives in London.\n",
        "Anna Berg\nJohn Smith\n\nBo Lind\n",
        "ANNA BERG\nJOHN SMITH\n",
        "Oslo to London on I-95\nParis to Berlin on B-52\n",
        "Bo takes vitamin B-complex\nAnna drives a B-Class\n",
    ],
)
def test_lines_of_several_words_are_raw_text(write, text):
    assert texts(write(text, "a.txt")) == [text]


@pytest.mark.parametrize(
    "columns",
    [
        "Oslo NNP\nwon VBD\n",
        "Oslo 5\nwon 0\n",
        "Oslo LOC\nwon O\n",
        "Oslo oslo B-LOC\nwon win O\n",
        "Oslo oslo O\nwon win O\n\n",
        "Oslo noun,name B-LOC\nwon verb,past O\n",
        "B-LOC\tOslo\nO\twon\n",
    ],
)
def test_a_named_file_of_columns_keeps_its_tokens(write, columns):
    assert texts(write(columns * 2, "a.txt"))[0].startswith("Oslo won")


def test_a_quotation_in_tsv_swallows_no_rows(write):
    path = write('id\ttext\n1\t"Hello said Bo.\n2\tAnna is in.\n3\tBo said goodbye"\n', "q.tsv")
    with pytest.raises(InputError, match=r"q\.tsv:2: a quotation runs from here to line 4"):
        texts(path)


def test_a_piped_table_needs_no_ids(monkeypatch):
    pipe(monkeypatch, f"text,label\n{PROSE},good\nBo,bad\n".encode())
    assert texts("-") == [PROSE, "Bo"]


def test_piped_parquet_keeps_integer_ids_and_names_no_copy(monkeypatch):
    table = pd.DataFrame({"id": [1, None, 3], "text": ["Oslo", "Rome", ""]}).to_parquet()
    notes = []
    pipe(monkeypatch, table)
    assert [str(each.name) for each in documents("-", hear=notes.append)] == ["1", "-:2"]
    assert str(notes[0]).startswith("<standard input>")
    pipe(monkeypatch, table)
    with pytest.raises(InputError, match=r"^<standard input>:1: --keys"):
        documents("-", keys="id=nr")


def test_sheets_exports_and_the_workspace_are_no_part_of_a_folder(write, tmp_path, monkeypatch):
    monkeypatch.setenv("HPNER_HOME", str(tmp_path / "in/home"))
    text = write(PROSE, "in/a.txt")
    for name in ("in/home/reviews/a/marks.json", f"in/out/{POINT_NAME}", "in/out/README.txt"):
        write("{}", name)
    write("id;right? (y/n);type;mention\n".encode("utf-16"), "in/sheet.csv")
    said = []
    assert [each.path for each in find_inputs([text.parent], said.append)] == [text]
    assert "own results, left out: 3" in said[0]


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\0", b"\x7fELF\2\1\1\0\0\0\0"])
def test_a_binary_file_gets_no_advice_on_encodings(write, content):
    with pytest.raises(InputError, match="not text") as raised:
        texts(write(content, "a"))
    assert "utf-16" not in str(raised.value).lower()
