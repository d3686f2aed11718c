"""From a score to the chance that its mention is right. The map rises, so no ranking changes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from hpner.evaluation.measures.error_clusters import Floats
from hpner.evaluation.measures.findings import Findings, Kind

_SUREST = 1 - 1e-6
_FEWEST_MENTIONS = 20
_BIN_EDGES = np.array([0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99])
_FEWEST_IN_A_BIN = 5
_LEAST_SLOPE = 0.01


class Calibration(NamedTuple):
    """A line through the scores' log odds (Platt 1999)."""

    slope: float
    shift: float

    def __call__(self, scores: Floats) -> Floats:
        return np.asarray(special.expit(self.slope * _log_odds(scores) + self.shift))


class Reliability(NamedTuple):
    """Each bin's mean claimed chance, the share that were right, and its count of mentions."""

    claimed: Floats
    observed: Floats
    mentions: Floats


def calibration(findings: Findings) -> Calibration | None:
    """Fit a calibration, or give None where there are too few scored mentions."""
    from scipy import optimize  # slow to load, and the first page does not need it

    scores, is_right = _scored(findings)
    if len(scores) < _FEWEST_MENTIONS:
        return None
    right = is_right.sum()
    odds = _log_odds(scores)
    # Platt's soft targets keep the fit finite where the scores part right from wrong entirely.
    targets = np.where(is_right, (right + 1) / (right + 2), 1 / (len(scores) - right + 2))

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
    is_full = np.bincount(bins) >= _FEWEST_IN_A_BIN
    sizes = np.bincount(bins)[is_full].astype(float)
    claims = np.bincount(bins, claimed)[is_full]
    hits = np.bincount(bins, is_right)[is_full]
    return Reliability(claims / sizes, hits / sizes, sizes)


def _scored(findings: Findings) -> tuple[Floats, NDArray[np.bool_]]:
    rows = findings.where(findings.is_predicted & ~np.isnan(findings.score))
    return rows.score, rows.kind == Kind.CORRECT


def _log_odds(scores: Floats) -> Floats:
    return np.asarray(special.logit(scores.clip(1 - _SUREST, _SUREST)))
