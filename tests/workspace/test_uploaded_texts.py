import pytest

from hpner.system.errors import InputError
from hpner.workspace.uploaded_texts import read_texts, told_apart


def test_a_name_stays_exactly_as_it_came():
    names = ["Q3 (final) & more!.txt", "../a:b\\c.txt", "reading.json", "a.ann", " 東京\t.zip "]
    assert read_texts([(name, name.encode()) for name in names]) == {name: name for name in names}


def test_a_repeated_name_takes_no_other_files_name():
    assert told_apart(["a", "a", "a (2)", "a"]) == ["a", "a (3)", "a (2)", "a (4)"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_text_keeps_its_line_ends_and_loses_its_byte_order_mark(encoding):
    assert read_texts([("a", "Malmö\r\nOslo".encode(encoding))]) == {"a": "Malmö\r\nOslo"}


def test_a_fault_names_the_users_file_and_its_line():
    with pytest.raises(InputError, match=r"^old & odd\.txt:2: not valid UTF-8; save it as UTF-8$"):
        read_texts([("fine.txt", b"Oslo"), ("old & odd.txt", "a\nMalmö".encode("latin-1"))])
