"""The paper's claims, each as a difference on test with an interval over documents.

Two methods never stop at the same precision. So each setting is measured against the thresholded
CRF at that setting's own precision, and methods are compared by their mean *lead* over it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

import numpy as np

from hpner.evaluation.measures.counts import count
from hpner.evaluation.measures.findings import (
    CONFUSIONS,
    FALSE_NEGATIVES,
    FALSE_POSITIVES,
    Findings,
    Kind,
)
from hpner.evaluation.measures.intervals import Draws, Interval, Resampler, interval, ratio
from hpner.evaluation.measures.selection import PAPER_LEVELS, best_f1_at, nearest_at
from hpner.papers.high_precision import paper
from hpner.papers.high_precision.methods import (
    CONDITIONED,
    THRESHOLDED_SEMI_MARKOV,
    Methods,
    Setting,
)

Expected = Literal["above", "below", "level", "not below"] | None
Measure = Callable[[Findings], Draws]
_LEAD = "points of recall at equal precision"
_SEMI_MARKOV_LEAD: dict[str, Expected] = {"ORG": "above", "LOC": "level", "PER": "not below"}
_BOOTSTRAP_LEAD: dict[str, Expected] = {"ORG": "below", "LOC": "below", "PER": "not below"}
_MISC = "MISC"
_AS_GOOD = 1.0  # a difference of under a point counts as level


def claim(
    what: str, type_: str | None, unit: str, draws: Draws, expected: Expected
) -> dict[str, Any]:
    """`expected` is where the paper puts the difference, against zero, if it says."""
    found = interval(draws)
    figures = {key: round(value, 2) for key, value in found._asdict().items()} if found else {}
    verdict = _verdict(found, expected) if found and expected else None
    return {
        "what": what,
        "type": type_,
        "unit": unit,
        **figures,
        "paper": expected,
        "verdict": verdict,
    }


def _verdict(found: Interval, expected: str) -> str:
    """A claim holds if the whole interval lies in its range, and fails if none of it does."""
    least, most = {
        "above": (0, math.inf),
        "below": (-math.inf, 0),
        "level": (-_AS_GOOD, _AS_GOOD),
        "not below": (-_AS_GOOD, math.inf),
    }[expected]
    if least < found.low and found.high < most:
        return "holds"
    return "does not hold" if found.high < least or most < found.low else "undecided"


def untuned_claims(
    untuned: dict[str, list[Setting]], resampler: Resampler, *, is_the_papers_corpus: bool
) -> Iterator[dict[str, Any]]:
    def mean_f1(seeds: list[Setting]) -> Draws:
        correct = np.array([resampler.count(s.test.of_kinds((Kind.CORRECT,))) for s in seeds])
        rows = np.array([resampler.count(seed.test) for seed in seeds])
        return np.asarray(100 * ratio(2 * correct, correct + rows).mean(axis=0))

    for model, name in paper.FINE_TUNED.items():
        gap = mean_f1(untuned[model]) - mean_f1(untuned["crf"])
        yield claim(
            f"{name} against the CRF, untuned",
            None,
            "points of F1",
            gap,
            "level" if is_the_papers_corpus else None,
        )


class Comparison:
    """One target type's methods on test."""

    def __init__(
        self, type_: str, methods: Methods, untuned: Setting, resampler: Resampler
    ) -> None:
        self._type, self._methods, self._count = type_, methods, resampler.count
        self._untuned = untuned.test.of_type(type_)
        self._yardstick = [setting.test for setting in methods[paper.THRESHOLDED]]
        self._precisions = np.array([self._precision(rows) for rows in self._yardstick])

    def claims(self, *, is_the_papers_corpus: bool) -> Iterator[dict[str, Any]]:
        def told(what: str, unit: str, draws: Draws, expected: Expected = None) -> dict[str, Any]:
            return claim(what, self._type, unit, draws, expected if is_the_papers_corpus else None)

        semi, crf = paper.SEMI_MARKOV, f"the {paper.THRESHOLDED}"
        lead = {name: self._lead(self._chosen(name), self._recall) for name in self._methods}
        yield told(paper.MAIN_COMPARISON, _LEAD, lead[semi], _SEMI_MARKOV_LEAD.get(self._type))
        yield told(f"{semi} against the SSVM", _LEAD, lead[semi] - lead["SSVM"], "above")
        reach = self._highest_precision(semi) - self._highest_precision("SSVM")
        yield told(f"{semi} against the SSVM, in highest precision", "points", reach, "above")
        expected = _BOOTSTRAP_LEAD.get(self._type)
        yield told(f"{paper.BOOTSTRAP} against {crf}", _LEAD, lead[paper.BOOTSTRAP], expected)
        yield told(f"{paper.O_BIAS} against {crf}", _LEAD, lead[paper.O_BIAS], "below")
        longer = self._lead(
            self._chosen(semi), lambda rows: self._recall(rows.where(rows.length > 1))
        )
        yield told(f"{semi} against {crf}, on mentions of several tokens", _LEAD, longer, "above")
        too_long = self._lead(self._chosen(semi), lambda rows: self._of(rows, Kind.SPAN_TOO_LONG))
        yield told(f"{semi} against {crf}, in spans too long", "mentions", too_long, "above")
        cut = self._cut(lambda rows: self._count(rows.of_kinds(FALSE_POSITIVES)))
        yield told(f"false mentions that costs remove from the {semi}", "percent", cut, "above")
        if _MISC in self._untuned.gold_type and self._type != _MISC:
            extra = self._cut(lambda r: self._false(r, True)) - self._cut(
                lambda r: self._false(r, False)
            )
            yield told(
                "costs remove MISC confusions more than other errors", "points", extra, "above"
            )
        yield told(f"{THRESHOLDED_SEMI_MARKOV} against {crf}", _LEAD, lead[THRESHOLDED_SEMI_MARKOV])
        for model, name in paper.FINE_TUNED.items():
            one, tuned = (
                self._lead(self._methods[n], self._recall) for n in (CONDITIONED[model], name)
            )
            gap = one - tuned
            yield told(f"one {name} for all costs against its fine-tunes", _LEAD, gap)

    def _lead(self, settings: Sequence[Setting], measure: Measure) -> Draws:
        """The mean, over settings, of `measure` less the CRF's at that precision or above."""
        of_the_crf = np.array([measure(rows) for rows in self._yardstick])
        draw, leads = np.arange(of_the_crf.shape[1]), []
        for setting in settings:
            # Thresholds rise, so the first that is as precise has the most recall.
            passes = self._precisions >= self._precision(setting.test)
            rival = np.where(passes.any(axis=0), of_the_crf[passes.argmax(axis=0), draw], 0)
            leads.append(measure(setting.test) - rival)
        return np.asarray(np.mean(leads, axis=0)) if leads else np.full(len(draw), np.nan)

    def _chosen(self, method: str) -> list[Setting]:
        """By the paper's rule, on dev.

        A method with a fine scale is taken at the precisions of the semi-Markov SSVM's choices,
        or as near to each as it gets.
        """
        settings = self._methods[method]
        dev = [count(setting.dev) for setting in settings]
        if method in (*paper.FINE_TUNED.values(), *CONDITIONED.values()):
            chosen = {best_f1_at(dev, level) for level in PAPER_LEVELS}
            return [setting for index, setting in enumerate(settings) if index in chosen]
        levels = [count(s.dev).precision or 0 for s in self._chosen(paper.SEMI_MARKOV)]
        picks = ((best_f1_at(dev, level), nearest_at(dev, level)) for level in levels)
        return [settings[nearest if best is None else best] for best, nearest in picks]

    def _highest_precision(self, method: str) -> Draws:
        """On test, of the setting that is most precise on dev."""
        settings = self._methods[method]
        return 100 * self._precision(max(settings, key=lambda s: count(s.dev).precision or 0).test)

    def _cut(self, measure: Measure) -> Draws:
        """By what percentage the semi-Markov fine-tunes lower `measure`, on average."""
        after = np.mean([measure(s.test) for s in self._methods[paper.SEMI_MARKOV]], axis=0)
        return 100 * (1 - ratio(after, measure(self._untuned)))

    def _false(self, rows: Findings, is_misc: bool) -> Draws:
        false = rows.of_kinds(FALSE_POSITIVES)
        confused = np.isin(false.kind, CONFUSIONS) & (false.gold_type == _MISC)
        return self._count(false.where(confused == is_misc))

    def _of(self, rows: Findings, *kinds: Kind) -> Draws:
        return self._count(rows.of_kinds(kinds))

    def _precision(self, rows: Findings) -> Draws:
        return ratio(self._of(rows, Kind.CORRECT), self._of(rows, Kind.CORRECT, *FALSE_POSITIVES))

    def _recall(self, rows: Findings) -> Draws:
        gold = self._of(rows, Kind.CORRECT, *FALSE_NEGATIVES)
        return 100 * ratio(self._of(rows, Kind.CORRECT), gold)
