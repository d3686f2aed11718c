import pytest

from hpner.corpus.inputs.unlabelled import read_unlabelled
from hpner.text.splitting.splitter import Splitter


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("Oslo won, at last.\n\nSo did we.\n", "a.txt"),
        ('id;Text;source\n1;"Oslo won, at last.";web\n2;So did we.;mail\n', "a.csv"),
        ('text\n"Oslo won, at last."\nSo did we.\n', "a.csv"),
        ("text\tlabel\nOslo won, at last.\tsport\nSo did we.\tnews\n", "a.tsv"),
        ('{"text": "Oslo won, at last."}\n{"text": null}\n{"text": "So did we."}\n', "a.jsonl"),
    ],
)
def test_texts_in_a_table_or_in_records_are_split_as_raw_text_is(write, content, name):
    sentences = read_unlabelled(write(content, name), Splitter(), None)
    assert [" ".join(each.tokens) for each in sentences] == ["Oslo won , at last .", "So did we ."]
