import json

import pytest

from hpner.evaluation.measures.intervals import over_seeds
from hpner.figures import regularization
from hpner.papers.storage.results import Curves, listed_curves, read_results
from hpner.system import locations
from tests.cli.runner import run


def test_the_curves_run_on_any_corpus_once_and_dev_chooses_the_pieces(tmp_path):
    command = ["reproduce", locations.SAMPLE_CORPUS, "--paper", "structure-regularization"]
    command += ["--seeds", 2, "--epochs", 2, "--workers", 1]
    result = run(*command)
    assert result.status == 0, result.err
    results = read_results(listed_curves()["sample"], Curves)
    assert json.loads(result.out)["effects"] == results.effects
    assert len(results.curves) == 14 and len(regularization.effects({"": results})) == 6

    def of_method(rows, effect):
        return [r for r in rows if all(r[key] == effect[key] for key in ("trainer", "rich_edges"))]

    for effect in results.effects:
        tried = {row["piece_length"]: row["dev_f1"] for row in of_method(results.screening, effect)}
        assert tried[effect["piece_length"]] == max(tried.values())
        whole, cut = of_method(results.curves, effect)
        assert effect["gain"][0] == pytest.approx(cut["f1"][-1] - whole["f1"][-1], abs=0.02)
    again = run(*command)
    assert again.out == result.out and "0 of 8" not in again.err


def test_an_interval_over_seeds_is_students():
    assert over_seeds([1.0, 2.0, 3.0]) == pytest.approx((2, 2 - 2.484, 2 + 2.484), abs=1e-3)
