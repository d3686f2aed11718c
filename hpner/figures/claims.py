"""Whether each claim of the high-precision paper held in some results, in words and as a table."""

from collections import defaultdict

import pandas as pd

from hpner.figures.layout import ALL_TYPES
from hpner.figures.tables import TYPE, Estimate, Row, frame
from hpner.papers.high_precision import verdicts
from hpner.papers.high_precision.verdicts import Claim, Expected
from hpner.papers.storage.results import Results
from hpner.system.errors import in_words

RULE = (
    "A claim held if its whole 95% interval on test agrees with it, and did not hold if none of it "
    "does. Otherwise it was not confirmed. Intervals resample the documents, and leave out the "
    "luck of the seed."
)
_BY_WHAT = {claim.what: claim for claim in verdicts.CLAIMS}
_NOT_MEASURED = "could not be measured"
_IN_WORDS = {"holds": "held", "does not hold": "did not hold", "undecided": "was not confirmed"}
_EXPECTED = {
    "above": "above 0",
    "below": "below 0",
    "level": "within 1",
    "not below": "above −1",
    None: "",
}
_SIDES = {"above": "above", "below": "below", "around": "within chance of"}


def main_sentence(results: Results) -> str:
    return f"The paper's main claim {_outcome(verdicts.MAIN, results)}."


def main_finding(results: Results) -> str:
    """State the main claim, and what was measured of its two methods."""
    claimed = f"It says that {_says(verdicts.MAIN, results)}."
    types_by_side = defaultdict(list)
    for row in _rows_of(verdicts.MAIN, results):
        estimate = _estimate(row)
        if estimate:
            types_by_side[_SIDES[estimate.side_of(0)]].append(row["type"])
    if not types_by_side:
        return f"{claimed} Here the two never meet at a precision of 90 or more."
    parts = (f"{side} the CRF's on {in_words(types)}" for side, types in types_by_side.items())
    return f"{claimed} Here its recall is {'; '.join(parts)}."


def other_sentences(results: Results) -> list[str]:
    """Give a sentence for each of the other claims that this corpus's types allow."""
    return [
        f"It says that {_says(claim, results)}; this {_outcome(claim, results)}."
        for claim in verdicts.CLAIMS
        if claim is not verdicts.MAIN and _rows_of(claim, results)
    ]


def table(results: Results) -> pd.DataFrame:
    rows = []
    for row in results.claims:
        expected = _expected(row, results)
        rows.append(
            {
                TYPE: row["type"] or ALL_TYPES,
                "Difference": row["what"],
                "Ours": _estimate(row),
                "Unit": row["unit"],
                "The paper says": _EXPECTED[expected],
                "Verdict": _verdict(row, expected) if expected else "",
            }
        )
    return frame(rows)


def _says(claim: Claim, results: Results) -> str:
    if claim.qualifier and results.setup["is_the_papers_corpus"]:
        return f"{claim.says} {claim.qualifier}"
    return claim.says


def _outcome(claim: Claim, results: Results) -> str:
    """Say on which types a claim held, and on which it did not."""
    types_by_verdict = defaultdict(list)
    for row in _rows_of(claim, results):
        types_by_verdict[_verdict(row, _expected(row, results))].append(row["type"])
    parts = []
    for verdict in (*_IN_WORDS.values(), _NOT_MEASURED):
        types = types_by_verdict[verdict]
        if types == [None]:
            parts.append(verdict)
        elif types:
            parts.append(f"{verdict} on {in_words(types)}")
    return ", and ".join(parts) or _NOT_MEASURED


def _rows_of(claim: Claim, results: Results) -> list[Row]:
    return [row for row in results.claims if row["what"] == claim.what]


def _expected(row: Row, results: Results) -> Expected:
    """Give where the paper puts a difference, or None if it says nothing of it."""
    if row["what"] not in _BY_WHAT:
        return None
    is_its_corpus = results.setup["is_the_papers_corpus"]
    return _BY_WHAT[row["what"]].expected_of(row["type"], is_the_papers_corpus=is_its_corpus)


def _verdict(row: Row, expected: Expected) -> str:
    estimate = _estimate(row)
    if not (estimate and expected):
        return _NOT_MEASURED
    return _IN_WORDS[verdicts.verdict(estimate.low, estimate.high, expected)]


def _estimate(row: Row) -> Estimate | None:
    if "low" not in row:
        return None
    return Estimate(row["estimate"], row["low"], row["high"], is_difference=True)
