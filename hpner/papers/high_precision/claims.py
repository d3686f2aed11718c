"""The paper's claims, each as a difference on test with an interval over documents.

Two methods never stop at the same precision. So each setting is measured against the thresholded
CRF at that setting's own precision, and methods are compared by their mean *lead* over it.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from hpner.evaluation.measures import findings
from hpner.evaluation.measures.counts import count
from hpner.evaluation.measures.findings import FALSE_POSITIVES, Findings, Kind
from hpner.evaluation.measures.intervals import Draws, Resampler, interval, ratio
from hpner.evaluation.measures.selection import PAPER_LEVELS, best_f1_at, nearest_at
from hpner.papers.high_precision import methods, paper, verdicts
from hpner.papers.high_precision.methods import CONDITIONED, Methods, Setting
from hpner.papers.high_precision.verdicts import Claim, Expected
from hpner.papers.storage.results import Row

Measure = Callable[[Findings], Draws]
_LEAD = "points of recall at equal precision"
_MISC = "MISC"


def claim(what: str, type_: str | None, unit: str, draws: Draws, expected: Expected) -> Row:
    """Judge a difference. `expected` is where the paper puts it against zero, if it says."""
    found = interval(draws)
    figures = {key: round(value, 2) for key, value in found._asdict().items()} if found else {}
    verdict = verdicts.verdict(found.low, found.high, expected) if found and expected else None
    row = {"what": what, "type": type_, "unit": unit, **figures}
    return row | {"paper": expected, "verdict": verdict}


def untuned_claims(
    untuned: dict[str, list[Setting]], resampler: Resampler, *, is_the_papers_corpus: bool
) -> Iterator[Row]:
    def mean_f1(seeds: list[Setting]) -> Draws:
        correct = np.array([resampler.count(s.test.of_kinds((Kind.CORRECT,))) for s in seeds])
        rows = np.array([resampler.count(seed.test) for seed in seeds])
        return np.asarray(100 * ratio(2 * correct, correct + rows).mean(axis=0))

    for model, made in verdicts.UNTUNED.items():
        gap = mean_f1(untuned[model]) - mean_f1(untuned["crf"])
        expected = made.expected if is_the_papers_corpus else None
        yield claim(made.what, None, "points of F1", gap, expected)


class Comparison:
    """One target type's methods on test."""

    def __init__(self, type_: str, each: Methods, untuned: Setting, resampler: Resampler) -> None:
        self._type = type_
        self._methods = each
        self._count = resampler.count
        self._untuned = untuned.test.of_type(type_)
        self._crf = [setting.test for setting in each[paper.THRESHOLDED]]
        self._crf_precisions = np.array([self._precision(rows) for rows in self._crf])

    def claims(self, *, is_the_papers_corpus: bool) -> Iterator[Row]:
        def row(made: Claim, unit: str, draws: Draws) -> Row:
            expected = made.expected_of(self._type, is_the_papers_corpus=True)
            expected = expected if is_the_papers_corpus else None
            return claim(made.what, self._type, unit, draws, expected)

        def unclaimed(what: str, draws: Draws) -> Row:
            return claim(what, self._type, _LEAD, draws, None)

        semi = paper.SEMI_MARKOV
        lead = {name: self._lead(self._chosen(name), self._recall) for name in self._methods}
        yield row(verdicts.MAIN, _LEAD, lead[semi])
        yield row(verdicts.AGAINST_SSVM, _LEAD, lead[semi] - lead["SSVM"])
        reach = self._highest_precision(semi) - self._highest_precision("SSVM")
        yield row(verdicts.HIGHEST_PRECISION, "points", reach)
        yield row(verdicts.BOOTSTRAP, _LEAD, lead[paper.BOOTSTRAP])
        yield row(verdicts.O_BIAS, _LEAD, lead[paper.O_BIAS])
        chosen = self._chosen(semi)
        longer = self._lead(chosen, lambda rows: self._recall(rows.where(rows.length > 1)))
        yield row(verdicts.SEVERAL_TOKENS, _LEAD, longer)
        too_long = self._lead(chosen, lambda rows: self._of(rows, Kind.SPAN_TOO_LONG))
        yield row(verdicts.TOO_LONG, "mentions", too_long)
        cut = self._cut(lambda rows: self._of(rows, *FALSE_POSITIVES))
        yield row(verdicts.FEWER_FALSE, "percent", cut)
        if _MISC in self._untuned.gold_type and self._type != _MISC:
            gap = self._cut(lambda rows: self._false(rows, is_misc=True))
            gap -= self._cut(lambda rows: self._false(rows, is_misc=False))
            yield row(verdicts.MISC_CONFUSIONS, "points", gap)
        ours = methods.THRESHOLDED_SEMI_MARKOV
        yield unclaimed(f"{ours} against the {paper.THRESHOLDED}", lead[ours])
        for model, name in paper.FINE_TUNED.items():
            gap = self._lead(self._methods[CONDITIONED[model]], self._recall)
            gap -= self._lead(self._methods[name], self._recall)
            yield unclaimed(f"one {name} for all costs against its fine-tunes", gap)

    def _lead(self, settings: Sequence[Setting], measure: Measure) -> Draws:
        """Give the mean, over settings, of `measure` less the CRF's at that precision or above."""
        of_the_crf = np.array([measure(rows) for rows in self._crf])
        draw = np.arange(of_the_crf.shape[1])
        leads = []
        for setting in settings:
            # Thresholds rise, so the first that is as precise has the most recall.
            is_enough = self._crf_precisions >= self._precision(setting.test)
            rival = np.where(is_enough.any(axis=0), of_the_crf[is_enough.argmax(axis=0), draw], 0)
            leads.append(measure(setting.test) - rival)
        return np.asarray(np.mean(leads, axis=0)) if leads else np.full(len(draw), np.nan)

    def _chosen(self, method: str) -> list[Setting]:
        """Choose a method's settings on dev, by the paper's rule.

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
        """Give the precision on test of the setting that is most precise on dev."""
        settings = self._methods[method]
        return 100 * self._precision(max(settings, key=lambda s: count(s.dev).precision or 0).test)

    def _cut(self, measure: Measure) -> Draws:
        """Measure by what percentage the semi-Markov fine-tunes lower `measure`, on average."""
        after = np.mean([measure(s.test) for s in self._methods[paper.SEMI_MARKOV]], axis=0)
        return 100 * (1 - ratio(after, measure(self._untuned)))

    def _false(self, rows: Findings, is_misc: bool) -> Draws:
        false = rows.of_kinds(FALSE_POSITIVES)
        confused = np.isin(false.kind, findings.CONFUSIONS) & (false.gold_type == _MISC)
        return self._count(false.where(confused == is_misc))

    def _of(self, rows: Findings, *kinds: Kind) -> Draws:
        return self._count(rows.of_kinds(kinds))

    def _precision(self, rows: Findings) -> Draws:
        return ratio(self._of(rows, Kind.CORRECT), self._of(rows, Kind.CORRECT, *FALSE_POSITIVES))

    def _recall(self, rows: Findings) -> Draws:
        gold = self._of(rows, Kind.CORRECT, *findings.FALSE_NEGATIVES)
        return 100 * ratio(self._of(rows, Kind.CORRECT), gold)
