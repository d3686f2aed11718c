"""Fitting on the dev split how a model's scores are read."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from hpner.decoding.decoder import Decoder
from hpner.decoding.decodes import Decodes
from hpner.decoding.pool import LEAST_SCORE, Pool, Pooling
from hpner.decoding.scoring import Scoring
from hpner.evaluation.measures.counts import count
from hpner.evaluation.measures.findings import Kind, judge
from hpner.networks.config import PRESETS, NetworkConfig
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence

# Ties go to the first of each.
_TEMPERATURES = (1.0, 0.8, 1.25, 0.65, 1.6, 0.5, 2.0, 0.4, 2.5, 0.32, 3.2, 4.0)
_SPLIT_PENALTIES = (0.0, 1.0, 2.0, 3.0, 4.0, 6.0)
_EQUAL_STRINGS_WEIGHTS = (0.0, 1.0, 2.0, 3.0)
_FLOORS = (LEAST_SCORE, 0.3, 0.2, 0.1, 0.05)
_SUREST = 1 - 1e-6


def fit_scoring(config: NetworkConfig, decoder: Decoder, gold: MentionTable) -> Scoring:
    """Choose the scoring that best predicts which decoded mentions are right, by log loss."""

    def log_loss(scoring: Scoring) -> float:
        findings = judge(gold, decoder.mentions(scoring=scoring))
        rows = findings.where(findings.is_predicted)
        likelihood = np.where(rows.kind == Kind.CORRECT, rows.score, 1 - rows.score)
        return float(-np.log(likelihood.clip(1 - _SUREST, _SUREST)).sum())

    penalties = _SPLIT_PENALTIES if config.preset == PRESETS["semi-ssvm"] else (0.0,)
    return min((Scoring(*pair) for pair in product(_TEMPERATURES, penalties)), key=log_loss)


def fit_equal_strings_weight(
    decoders: Sequence[Decodes], sentences: Sequence[Sentence], gold: MentionTable, start: Pooling
) -> Pooling:
    """Choose the weight that gives most area under the precision-recall curve."""

    def area(pooling: Pooling) -> float:
        is_right = judge(gold, Pool(decoders, sentences, pooling).mentions()).ranked().is_correct
        return float((is_right * is_right.cumsum() / np.arange(1, len(is_right) + 1)).sum())

    choices = (replace(start, equal_strings_weight=weight) for weight in _EQUAL_STRINGS_WEIGHTS)
    return max(choices, key=area)


def fit_pooling(
    decoders: Sequence[Decodes],
    sentences: Sequence[Sentence],
    gold: MentionTable,
    weights: tuple[float, ...],
) -> Pooling:
    """Choose the weight of equal strings, and then the floor that gives the best F1."""
    start = Pooling(least_score=min(_FLOORS), weights=weights)
    pooling = fit_equal_strings_weight(decoders, sentences, gold, start)
    mentions = Pool(decoders, sentences, pooling).mentions()

    def f1(floor: float) -> float:
        return count(judge(gold, mentions.where(mentions.score >= floor))).f1 or 0.0

    return replace(pooling, least_score=max(_FLOORS, key=f1))
