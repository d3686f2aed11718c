import json

import numpy as np
import pytest

from hpner.evaluation.measures.findings import judge
from hpner.evaluation.measures.intervals import Resampler
from hpner.figures import papers
from hpner.papers.high_precision import claims, methods, paper
from hpner.papers.high_precision.methods import Setting
from hpner.papers.storage.results import Results, listed, read_results
from hpner.system import locations
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Mention, Sentence
from tests.cli.runner import run
from tests.examples import TINY_CORPUS


def test_the_experiments_run_on_any_corpus_and_keep_none_of_its_text(write, tmp_path):
    for split in ("train", "dev", "test"):
        write(TINY_CORPUS.replace("PER", "FIRM"), f"tiny/{split}.conll")
    small = ["--seeds", 1, "--members", 2, "--epochs", 2, "--tuning-epochs", 1, "--workers", 1]
    result = run("reproduce", tmp_path / "tiny", "--vectors", write("a 1 0\nb 0 1\n"), *small)
    assert result.status == 0, result.err
    results = read_results(listed()["tiny"], Results)
    assert json.loads(result.out)["table_1"] == results.table_1
    assert set(paper.METHODS) <= {row["method"] for row in results.table_2}
    assert "Paper's F1" not in papers.table_1(results)
    assert not any(row["verdict"] for row in results.claims)
    assert "Annika" not in result.out


def test_a_lead_is_recall_less_the_thresholded_crfs_at_the_same_precision():
    def sentences(marked):
        return [Sentence(("a",), (Mention(0, 0, "ORG"),) * (n in marked), n) for n in range(200)]

    def setting(correct, false):
        predicted = MentionTable.of(sentences({*range(correct), *range(100, 100 + false)}))
        findings = judge(MentionTable.of(sentences(range(100))), predicted)
        return Setting("", findings, findings)

    crf = [setting(90, 30), setting(60, 5), setting(20, 0)]
    every = dict.fromkeys(
        [*paper.METHODS, *methods.CONDITIONED.values(), methods.THRESHOLDED_SEMI_MARKOV], crf
    )
    every[paper.SEMI_MARKOV] = [setting(80, 8), setting(50, 0), setting(30, 3)]
    comparison = claims.Comparison("ORG", every, crf[0], Resampler(sentences(())))
    first = next(comparison.claims(is_the_papers_corpus=True))
    assert (first["estimate"], first["verdict"]) == ((20 + 30) / 2, "holds")


@pytest.mark.parametrize(
    ("draws", "expected", "verdict"),
    [
        ([2, 1, 3], "above", "holds"),
        ([2, -1, 3], "above", "undecided"),
        ([-2, -1, -3], "above", "does not hold"),
        ([0, -0.5, 0.5], "level", "holds"),
        ([2, -15, 3], "level", "undecided"),
        ([2, 1, 3], "not below", "holds"),
        ([2, 1.5, 3], "level", "does not hold"),
        ([np.nan], "above", None),
    ],
)
def test_a_verdict_goes_by_the_interval(draws, expected, verdict):
    assert claims.claim("", None, "", np.array(draws, dtype=float), expected)["verdict"] == verdict


def test_the_shipped_results_have_every_method_for_each_of_the_papers_types():
    results = read_results(locations.SHIPPED_RESULTS / "conll2003.json", Results)
    wanted = {(type_, method) for type_ in paper.TABLE_2_PRECISION for method in paper.METHODS}
    for part in (results.figure_2, results.table_2):
        assert wanted <= {(row["type"], row["method"]) for row in part}
