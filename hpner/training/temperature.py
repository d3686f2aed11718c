"""A margin model has no probabilities. A temperature spreads its marginals over 0 to 1."""

import numpy as np

from hpner.analysis.findings import Kind, judge
from hpner.corpus.table import MentionTable
from hpner.models.decoding import Decoder

_CANDIDATES = (
    1.0,
    0.8,
    1.25,
    0.65,
    1.6,
    0.5,
    2.0,
    0.4,
    2.5,
    0.32,
    3.2,
    4.0,
)  # ties go to the first
_SUREST = 1 - 1e-6


def fit_temperature(decoder: Decoder, gold: MentionTable) -> float:
    """The candidate whose scores best predict which decoded mentions are right, by log loss."""

    def log_loss(temperature: float) -> float:
        findings = judge(gold, decoder.mentions(temperature=temperature))
        rows = findings.where(findings.kind <= Kind.SPURIOUS)
        likelihood = np.where(rows.kind == Kind.CORRECT, rows.score, 1 - rows.score)
        return float(-np.log(likelihood.clip(1 - _SUREST, _SUREST)).sum())

    return min(_CANDIDATES, key=log_loss)
