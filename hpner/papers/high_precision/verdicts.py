"""What the paper claims, and whether a measured difference bears a claim out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from hpner.papers.high_precision import paper

Expected = Literal["above", "below", "level", "not below"] | None
Verdict = Literal["holds", "does not hold", "undecided"]
_AS_GOOD = 1.0  # a difference of under a point counts as level
_SEMI, _CRF = paper.SEMI_MARKOV, f"the {paper.THRESHOLDED}"


@dataclass(frozen=True)
class Claim:
    """A claim that a difference lies on one side of zero, or near it.

    `what` names the difference in stored results. The paper qualifies some claims for types of its
    own corpus: `exceptions` has what it expects of those, and `qualifier` says so in words.
    """

    what: str
    says: str
    expected: Expected
    exceptions: Mapping[str | None, Expected] = field(default_factory=dict)
    qualifier: str = ""

    def expected_of(self, type_: str | None, *, is_the_papers_corpus: bool) -> Expected:
        if is_the_papers_corpus and type_ in self.exceptions:
            return self.exceptions[type_]
        return self.expected


MAIN = Claim(
    f"{_SEMI} against {_CRF}",
    f"the {_SEMI} keeps more recall at high precision than a CRF with a threshold",
    "above",
    {"LOC": "level", "PER": "not below"},
    "on ORG and keeps up with it on PER and LOC",
)
SEVERAL_TOKENS = Claim(
    f"{_SEMI} against {_CRF}, on mentions of several tokens",
    f"the {_SEMI} finds more mentions of several tokens than {_CRF}",
    "above",
)
AGAINST_SSVM = Claim(
    f"{_SEMI} against the SSVM", f"the {_SEMI} keeps more recall than the plain SSVM", "above"
)
HIGHEST_PRECISION = Claim(
    f"{_SEMI} against the SSVM, in highest precision",
    f"the {_SEMI} reaches a higher precision than the plain SSVM",
    "above",
)
BOOTSTRAP = Claim(
    f"{paper.BOOTSTRAP} against {_CRF}",
    f"the {paper.BOOTSTRAP} keeps less recall than {_CRF}",
    "below",
    {"PER": "not below"},
    "on ORG and LOC but keeps up on PER",
)
O_BIAS = Claim(
    f"{paper.O_BIAS} against {_CRF}", "an O bias keeps less recall than a threshold", "below"
)
TOO_LONG = Claim(
    f"{_SEMI} against {_CRF}, in spans too long",
    f"the {_SEMI} makes more spans that are too long than {_CRF}",
    "above",
)
FEWER_FALSE = Claim(
    f"false mentions that costs remove from the {_SEMI}", "costs remove false mentions", "above"
)
MISC_CONFUSIONS = Claim(
    "costs remove MISC confusions more than other errors",
    "costs remove confusions with MISC more than other errors",
    "above",
)
UNTUNED = {
    model: Claim(
        f"{name} against the CRF, untuned",
        f"the untuned {name} is within a point of the CRF's F1",
        "level",
    )
    for model, name in paper.FINE_TUNED.items()
}
CLAIMS = (
    MAIN,
    SEVERAL_TOKENS,
    AGAINST_SSVM,
    HIGHEST_PRECISION,
    BOOTSTRAP,
    O_BIAS,
    TOO_LONG,
    FEWER_FALSE,
    MISC_CONFUSIONS,
    *UNTUNED.values(),
)


def verdict(low: float, high: float, expected: str) -> Verdict:
    """Say that a claim holds if the whole interval lies in its range, and fails if none does."""
    least, most = {
        "above": (0, math.inf),
        "below": (-math.inf, 0),
        "level": (-_AS_GOOD, _AS_GOOD),
        "not below": (-_AS_GOOD, math.inf),
    }[expected]
    if least < low and high < most:
        return "holds"
    return "does not hold" if high < least or most < low else "undecided"
