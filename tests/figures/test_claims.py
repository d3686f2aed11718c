from dataclasses import replace

import pytest

from hpner.figures import claims, regularization
from hpner.papers.high_precision import verdicts
from hpner.papers.storage import results as stored

SHIPPED = stored.read_results(next(iter(stored.listed().values())), stored.Results)
DUTCH = stored.read_results(next(iter(stored.listed_curves().values())), stored.Curves)


def with_main_claim(intervals, *, is_the_papers_corpus):
    rows = []
    for type_, ends in intervals.items():
        row = {"what": verdicts.MAIN.what, "type": type_, "unit": ""}
        if ends:
            row |= {"estimate": sum(ends) / 2, "low": ends[0], "high": ends[1]}
        rows.append(row)
    return replace(SHIPPED, claims=rows, setup={"is_the_papers_corpus": is_the_papers_corpus})


def test_a_claim_is_judged_on_each_type_of_any_corpus():
    intervals = {"DRUG": (1, 3), "GENE": (-3, -1), "CELL": (-1, 1), "DOSE": None, "SIGN": (2, 4)}
    said = claims.main_sentence(with_main_claim(intervals, is_the_papers_corpus=False))
    assert said.endswith(
        "main claim held on DRUG and SIGN, and did not hold on GENE, and was not confirmed on "
        "CELL, and could not be measured on DOSE."
    )


@pytest.mark.parametrize(
    ("is_its_corpus", "outcome"), [(True, "held"), (False, "was not confirmed")]
)
def test_keeping_up_is_enough_only_where_the_paper_claims_no_more(is_its_corpus, outcome):
    results = with_main_claim({"LOC": (-0.5, 0.5)}, is_the_papers_corpus=is_its_corpus)
    assert claims.main_sentence(results).endswith(f"claim {outcome} on LOC.")
    assert claims.table(results)["Verdict"].tolist() == [outcome]


def test_every_stored_verdict_is_that_of_the_page_and_has_its_sentence():
    words = {"holds": "held", "undecided": "was not confirmed", None: ""}
    shown = claims.table(SHIPPED)["Verdict"].tolist()
    assert shown == [words[row["verdict"]] for row in SHIPPED.claims]
    claimed = {row["what"] for row in SHIPPED.claims if row["paper"]}
    assert 1 + len(claims.other_sentences(SHIPPED)) == len(claimed)


@pytest.mark.parametrize(
    ("sides", "outcome"),
    [
        ([1, 1, 0], "held."),
        ([1, 0, 0], "held only in part."),
        ([1, 1, -1], "held only in part."),
        ([0, 0, 0], "was not confirmed."),
        ([1, -1, -1], "did not hold."),
    ],
)
def test_the_claims_of_pieces_go_by_how_many_comparisons_agree(sides, outcome):
    def around(middle):
        return [middle, middle - 0.1, middle + 0.1]

    effects = [{"gain": around(side), "time_to_f1": around(1 - side / 2)} for side in sides]
    shown = {"mine": replace(DUTCH, effects=effects)}
    assert regularization.on_accuracy(shown)[0].endswith(f"more accurate {outcome}")
    assert regularization.on_speed(shown)[0].endswith(f"faster {outcome}")
