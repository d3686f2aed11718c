"""From a score to the chance that its mention is right. The map rises, so no ranking changes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from hpner.evaluation.measures.clusters import Floats
from hpner.evaluation.measures.findings import Findings, Kind

_SUREST = 1 - 1e-6
_FEWEST_MENTIONS = 20
_BIN_EDGES = np.array([0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99])
_FEWEST_IN_A_BIN = 5
_LEAST_SLOPE = 0.01


class Calibration(NamedTuple):
    """Platt's (1999): a line through the scores' log odds."""

    slope: float
    shift: float

    def __call__(self, scores: Floats) -> Floats:
        return np.asarray(special.expit(self.slope * _log_odds(scores) + self.shift))


class Reliability(NamedTuple):
    """By bin of the claimed chance: its mean, the share that were right, and the mentions."""

    claimed: Floats
    observed: Floats
    mentions: Floats


def calibration(findings: Findings) -> Calibration | None:
    """None where there are too few scored mentions to fit it."""
    from scipy import optimize  # slow to load, and the first page does not need it

    scores, is_right = _scored(findings)
    if len(scores) < _FEWEST_MENTIONS:
        return None
    right, wrong = is_right.sum(), (~is_right).sum()
    odds = _log_odds(scores)
    # Platt's soft targets keep the fit finite where the scores part right from wrong entirely.
    targets = np.where(is_right, (right + 1) / (right + 2), 1 / (wrong + 2))

    def loss(line: Floats) -> tuple[float, Floats]:
        logits = line[0] * odds + line[1]
        residuals = special.expit(logits) - targets
        gradient = np.array([(residuals * odds).mean(), residuals.mean()])
        return float((np.logaddexp(0, logits) - targets * logits).mean()), gradient

    fit = optimize.minimize(loss, [1.0, 0.0], jac=True, bounds=[(_LEAST_SLOPE, None), (None, None)])
    return Calibration(*map(float, fit.x))


def reliability(findings: Findings, calibrated: Calibration | None = None) -> Reliability:
    scores, is_right = _scored(findings)
    claimed = calibrated(scores) if calibrated else scores
    bins = np.searchsorted(_BIN_EDGES, claimed, side="right")
    sizes, claims, hits = (np.bincount(bins, w) for w in (np.ones(len(bins)), claimed, is_right))
    full = sizes >= _FEWEST_IN_A_BIN
    return Reliability(
        claims[full] / sizes[full], hits[full] / sizes[full], sizes[full].astype(float)
    )


def _scored(findings: Findings) -> tuple[Floats, NDArray[np.bool_]]:
    rows = findings.where(findings.is_predicted & ~np.isnan(findings.score))
    return rows.score, rows.kind == Kind.CORRECT


def _log_odds(scores: Floats) -> Floats:
    return np.asarray(special.logit(scores.clip(1 - _SUREST, _SUREST)))
