import csv
import io

import pandas as pd
import pytest

from hpner.evaluation.comparison import Comparison
from hpner.figures import claims, differences, regularization
from hpner.figures.csv_file import as_csv
from hpner.figures.tables import Estimate
from hpner.papers.storage import results as stored
from hpner.system import locations
from tests.evaluating import splits
from tests.figures.test_figures import outcomes_on


def read_back(table):
    return pd.read_csv(io.BytesIO(as_csv(table)))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " =1"])
def test_a_formula_stays_text_in_a_csv(text):
    content = as_csv(pd.DataFrame([[text, -1.5, "é,\n"]], columns=[text, "n", "t"]))
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert rows == [[f"'{text}", "n", "t"], [f"'{text}", "-1.5", "é,\n"]]


def test_a_difference_has_signs_on_a_page():
    assert Estimate(-0.26, -0.4, 0.12, is_difference=True).written == ("−0.26", "−0.4 to +0.1")
    assert Estimate(1.04, 0.95, 1.13, decimals=2).written == ("1.04", "0.95–1.13")


def test_the_interval_of_a_claim_is_two_numbers():
    results = stored.read_results(next(iter(stored.listed().values())), stored.Results)
    found = read_back(claims.table(results))[["Ours", "Ours, low", "Ours, high"]]
    expected = [[row["estimate"], row["low"], row["high"]] for row in results.claims]
    assert found.to_numpy().tolist() == expected


@pytest.mark.parametrize(
    ("column", "key"),
    [
        ("Gain from pieces", "gain"),
        ("Time a pass, ×", "pass_time"),
        ("Time to that F1, ×", "time_to_f1"),
    ],
)
def test_the_interval_of_an_effect_of_pieces_is_two_numbers(column, key):
    results = stored.read_results(next(iter(stored.listed_curves().values())), stored.Curves)
    table = read_back(regularization.effects({"Dutch": results}))
    found = table[[column, f"{column}, low", f"{column}, high"]]
    assert found.to_numpy().tolist() == [row[key] for row in results.effects]


@pytest.mark.parametrize("table_of", [differences.at_the_precision, differences.as_set])
def test_the_interval_of_a_lead_is_two_numbers(table_of):
    outcomes = outcomes_on(splits(locations.SAMPLE_CORPUS)["dev"])
    table = read_back(table_of(Comparison(outcomes, "LOC", 0.9)))
    assert len(table) and (table["Lead, low"] < table["Lead, high"]).all()
