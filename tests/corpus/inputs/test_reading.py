import csv
import io
import json

import pandas as pd
import pytest

from hpner.corpus.inputs import reading
from hpner.corpus.inputs.reading import documents_in
from hpner.corpus.reading.options import ReadOptions
from hpner.system.errors import InputError

TEXTS = {"007": '  😀 Anna "B" left,\r\nand Bo came; so.', "b": "Oslo", "=c": '"Hi," Bo said.\tOk'}


def texts_in(path, **options):
    documents = documents_in([path], ReadOptions(**options), print)
    return {document.name: document.text() for document in documents}


def as_csv(heading, rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([heading, *rows])
    return text.getvalue()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("\n".join(json.dumps({"id": k, "text": v}) for k, v in TEXTS.items()), "a.jsonl"),
        ("\r\n".join(json.dumps({"_id": k, "text": v}) for k, v in TEXTS.items()), "a"),
        (json.dumps([{"meta": {"id": k}, "content": v} for k, v in TEXTS.items()]), "a.json"),
        (as_csv(["id", "text"], TEXTS.items()), "a.csv"),
        (as_csv(["id", "text"], TEXTS.items()), "a"),
        (as_csv(["id", "text"], TEXTS.items(), delimiter="\t"), "a.tsv"),
        (as_csv(["Doc ID", "Text"], TEXTS.items(), delimiter=";").encode("utf-16"), "a.csv"),
        ("\ufeffNews,,\r\n" + as_csv(["id", "text"], TEXTS.items()) + ",\r\n", "a.csv"),
    ],
)
def test_records_keep_their_ids_and_every_character_of_their_texts(write, content, name):
    assert texts_in(write(content, name)) == TEXTS


def test_parquet_and_named_keys(write, tmp_path):
    frame = pd.DataFrame({"key": [*TEXTS], "id": 1, "body": [*TEXTS.values()]})
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_csv(tmp_path / "a.csv")
    for name in ("a.parquet", "a.csv"):
        assert texts_in(tmp_path / name, keys="id=key,text=body") == TEXTS
        with pytest.raises(InputError, match="--keys names 'nr', which is not here"):
            texts_in(tmp_path / name, keys="id=nr,text=body")


def test_a_table_of_one_word_texts_is_not_taken_for_a_table_of_tokens(write):
    assert texts_in(write("id,text\n1,Oslo\n2,Paris\n", "a.csv")) == {"1": "Oslo", "2": "Paris"}
    tokens = write("sent_id,text\n1,Oslo\n1,won\n", "b.csv")
    assert [*texts_in(tokens).values()] == ["Oslo won"]
    assert [*texts_in(write("word,tag\nA,O\ntext,O\n", "c.csv")).values()] == ["A text"]


def test_a_column_called_tokens_or_form_need_not_hold_the_tokens(write):
    path = write("id,form,tokens,text\n1,10-K,4,Oslo won at last\n", "a.csv")
    assert texts_in(path) == {"1": "Oslo won at last"}
    rows = "".join(f"Oslo won at last,{word},O\n" for word in ("Oslo", "won", "at", "last"))
    assert [*texts_in(write(f"sentence,word,tag\n{rows}", "b.csv")).values()] == [
        "Oslo won at last"
    ]


def test_offsets_count_the_text_of_a_record_that_has_tokens_too(write):
    record = {"id": 1, "text": " Hi,  Oslo!", "tokens": ["Hi", ",", "Oslo", "!"]}
    [document] = documents_in([write(json.dumps(record), "a.jsonl")], ReadOptions(), print)
    assert document.text() == record["text"] and document.record[0].source.offsets[2] == (6, 10)


def test_a_text_in_unquoted_tsv_may_start_with_a_quotation(write):
    path = write('id\ttext\n1\t"Hi," Bo said.\n2\tHe is 6" tall now.\n', "a.tsv")
    assert texts_in(path) == {"1": '"Hi," Bo said.', "2": 'He is 6" tall now.'}


def test_a_record_with_no_id_is_named_by_its_place(write):
    path = write('{"text": "Oslo won"}\n\n{"id": 4, "tokens": ["Bo", "left"]}\n', "a.jsonl")
    assert texts_in(path) == {f"{path}:1": "Oslo won", 4: "Bo left"}
    path = write('[{"text": "Oslo won"}, {"text": "Bo left"}]', "a.json")
    assert [*texts_in(path)] == [f"{path}:1", f"{path}:1#2"]


def test_a_record_that_marks_its_sentences_is_one_document(write):
    text = " Bo left.  Oslo won."
    tokens = [{"start": a, "end": b} for a, b in ((1, 3), (4, 9), (11, 15), (16, 20))]
    record = {"id": 1, "text": text, "tokens": tokens, "sents": [{"start": 1}, {"start": 11}]}
    assert texts_in(write(json.dumps(record), "a.jsonl")) == {1: text}


@pytest.mark.parametrize(
    "text",
    [
        "Anna left Oslo.\r\n",
        "Anna Berg\nBo Lind\n",
        "The cell that makes them is the B-cell",
        "text\nOslo won at last.\n",
        "[1] Oslo won.\n",
        "Mercedes S-Class\nSend E-mail\n",
        "Vitamin B-complex\n",
        "- Anna wrote [the terms](LICENSE)\n",
        "Oslo won. " * 20,
        "",
    ],
)
def test_any_other_file_is_one_raw_text(write, text, monkeypatch):
    monkeypatch.setattr(reading, "_CHARACTERS_AT_ONCE", 100)
    path = write(text, "in/a.txt")
    assert texts_in(path.parent) == {str(path): text}


def test_tokens_with_tags_are_a_corpus_whatever_the_file_is_called(write):
    path = write("-DOCSTART- O\n\nBo B-PER\nleft O\n\nOslo B-LOC\n", "a.txt")
    documents = list(documents_in([path], ReadOptions(), print))
    assert [(each.text(), each.continues) for each in documents] == [
        ("Bo left", False),
        ("Oslo", True),
    ]


@pytest.mark.parametrize("words", ["Bo\nleft\n", "Bo\nLind\n\n", "Bo\nLind\n.\n"])
def test_a_named_file_of_a_sentences_words_is_tokens_and_a_note_says_so(write, words):
    notes = []
    [document] = documents_in([write(words, "a.txt")], ReadOptions(hear=notes.append), print)
    assert document.record[0].tokens == tuple(words.split()) and "--text" in str(notes[0])


@pytest.mark.parametrize("words", ["Oslo\nRome\nWinston-Salem\n", "aspirin\nibuprofen\n"])
def test_a_named_list_of_words_is_raw_text(write, words):
    path = write(words, "a.txt")
    assert texts_in(path) == {str(path): words}


@pytest.mark.parametrize("table", ["id,body\n1,Oslo\n", "1,Oslo won at last\n2,Bo left for Rome\n"])
def test_a_table_with_no_known_column_of_texts_is_not_read_as_tokens(write, table):
    with pytest.raises(InputError, match=r"a\.csv:1: no column is called 'text'.*--keys text="):
        texts_in(write(table, "a.csv"))


def test_a_bad_row_is_refused_with_its_line(write):
    path = write('id,text\n1,"Oslo won\nat last"\n2,Bo left, at last\n', "a.csv")
    with pytest.raises(InputError, match=r"a\.csv:4: too many columns"):
        texts_in(path)
    with pytest.raises(InputError, match=r"a\.csv:3: a quotation mark is not closed"):
        texts_in(write('id,text\n1,Oslo won at last\n2,"Bo left\n', "a.csv"))
