import pandas as pd
import pytest

import hpner
from hpner.system.errors import InputError
from tests.reviewing import assert_same_mentions, crf

NOTES = [f"On day {day} the Zorblat delegation flew to London." for day in range(12)]


def verify(judge=bool, **more):
    return hpner.verify(crf(), NOTES, {"LOC": 0.6}, judge, seed=0, **more)


@pytest.mark.parametrize("per", ["mention", "name"])
def test_the_taggers_folder_holds_none_of_the_text(tmp_path, per):
    verify(out=tmp_path / "tagger", per=per)
    for path in (tmp_path / "tagger").iterdir():
        assert b"Zorblat" not in path.read_bytes()
    assert b"Zorblat" in (tmp_path / "tagger-tables/marks.csv").read_bytes()
    assert (tmp_path / "tagger-tables").stat().st_mode & 0o077 == 0


def test_a_kept_mention_that_was_marked_wrong_says_so(tmp_path):
    verify(lambda row: row["document"] != 3, out=tmp_path / "tagger", tables=tmp_path / "tables")
    table = tmp_path / "tables/mentions.csv"
    places = pd.read_csv(table).query("text == 'London'")
    assert places.mark.tolist() == ["wrong" if day == 3 else "right" for day in range(12)]
    assert_same_mentions(table, hpner.load(tmp_path / "tagger").mentions(NOTES))


def test_tables_never_go_into_a_tagger_or_over_other_files(tmp_path, write):
    tagger, tables = tmp_path / "tagger", tmp_path / "tables"
    for mixed in (tagger, tagger / "tables", tmp_path):
        with pytest.raises(InputError, match="a folder apart"):
            verify(pytest.fail, out=tagger, tables=mixed)
    verify(out=tagger, tables=tables, per="name")
    with pytest.raises(InputError, match="a folder apart"):
        verify(pytest.fail, tables=tagger / "tables")
    with pytest.raises(InputError, match="already here"):
        verify(pytest.fail, tables=tables)

    verify(tables=tables, overwrite=True)
    assert sorted(path.name for path in tables.iterdir()) == ["marks.csv", "mentions.csv"]
    write("mine", "tables/notes.txt")
    with pytest.raises(InputError, match=r"it holds notes\.txt"):
        verify(pytest.fail, tables=tables, overwrite=True)
