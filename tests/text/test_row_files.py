import csv
import io

import pyarrow.parquet
import pytest

from hpner.text import row_files
from hpner.text.row_files import csv_parts, parquet_parts
from hpner.text.rows import COLUMNS, Row, as_frame

ODD = ['Tova "T" Lind', "Oslo,\r\nNorway", "a\rb", "a;=b", "😀 Åsa"]
ROWS = [Row(number, 0, 4, text, "PER", 0.25, True) for number, text in enumerate(ODD)]


def csv_rows(rows):
    text = b"".join(csv_parts(rows)).decode()
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_any_text_comes_back_from_csv():
    assert [row["text"] for row in csv_rows(ROWS)] == ODD


@pytest.mark.parametrize("formula", ["=SUM(A1)", "+Oslo", "-2+3", "@anna", " \t=1", "＝1"])
def test_no_cell_of_csv_is_a_formula(formula):
    [row] = csv_rows([Row(formula, 0, 1, formula, formula, None, False)])
    assert row["document"] == row["text"] == row["type"] == f"'{formula}"
    assert (row["score"], row["promised"]) == ("", "False")


def test_parquet_holds_the_rows_as_they_are_and_comes_in_parts(monkeypatch):
    monkeypatch.setattr(row_files, "_ROWS_IN_A_GROUP", 2)
    rows = [*ROWS, Row("=a", 1, 3, "=1", "ORG", None, False)]
    parts = list(parquet_parts(rows))
    table = pyarrow.parquet.read_table(io.BytesIO(b"".join(parts)))
    assert table.to_pylist() == [row._asdict() | {"document": str(row.document)} for row in rows]
    assert len(parts) == 4 and all(parts)


def test_a_table_with_no_rows_has_its_columns():
    table = pyarrow.parquet.read_table(io.BytesIO(b"".join(parquet_parts([]))))
    assert tuple(table.column_names) == tuple(as_frame([]).columns) == COLUMNS
    assert b"".join(csv_parts([])) == b"document,start,end,text,type,score,promised\n"
