"""A margin model or a perceptron has no probabilities: how its scores are read is fitted on dev."""

from itertools import product

import numpy as np

from hpner.analysis.findings import Kind, judge
from hpner.corpus.table import MentionTable
from hpner.models.config import NetworkConfig, Scoring
from hpner.models.decoding import Decoder

# Ties go to the first of each.
_TEMPERATURES = (1.0, 0.8, 1.25, 0.65, 1.6, 0.5, 2.0, 0.4, 2.5, 0.32, 3.2, 4.0)
_SPLIT_PENALTIES = (0.0, 1.0, 2.0, 3.0, 4.0, 6.0)
_SUREST = 1 - 1e-6


def fit_scoring(config: NetworkConfig, decoder: Decoder, gold: MentionTable) -> Scoring:
    """The candidate whose scores best predict which decoded mentions are right, by log loss."""

    def log_loss(scoring: Scoring) -> float:
        findings = judge(gold, decoder.mentions(scoring=scoring))
        rows = findings.where(findings.is_predicted)
        likelihood = np.where(rows.kind == Kind.CORRECT, rows.score, 1 - rows.score)
        return float(-np.log(likelihood.clip(1 - _SUREST, _SUREST)).sum())

    penalties = _SPLIT_PENALTIES if config.structure == "semi-markov" else (0.0,)
    return min((Scoring(*pair) for pair in product(_TEMPERATURES, penalties)), key=log_loss)
