"""How often a tuned threshold misses its target: python -m benchmarks.coverage

Half as many documents as CoNLL-2003 dev and test hold are drawn from them, with replacement. The
threshold that a draw gives is judged on the whole pool.
"""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace

import numpy as np

import hpner
from benchmarks.common import conclude, corpus_path
from hpner.analysis.counts import count
from hpner.analysis.curves import CurvePoint, curve
from hpner.analysis.findings import Findings, judge
from hpner.analysis.promises import Promiser
from hpner.corpus.documents import document_numbers, documents
from hpner.corpus.sentences import Sentence
from hpner.corpus.table import MentionTable
from hpner.models.settings import Settings

DRAWS, RISK = 400, 0.1
MOST_RECALL_LOST = 0.06
TARGETS = {"ORG": (0.93, 0.95), "PER": (0.97, 0.98), "LOC": (0.95, 0.97)}
RULES: dict[str, Callable[[Promiser, float], CurvePoint | None]] = {
    "promised": Promiser.promised,
    "face value": lambda own, wanted: own.curve.at_best_f(least_precision=wanted),
}


def drawn(
    findings: Findings, units: Sequence[list[Sentence]], seed: int
) -> tuple[Findings, list[Sentence]]:
    """The rows and sentences of a draw, in which a document drawn twice is two documents."""
    starts, sentences, rows = np.cumsum([0, *map(len, units)]), list[Sentence](), []
    by_unit = np.searchsorted(starts, findings.sentence, side="right") - 1
    shifts = []
    for number, unit in enumerate(
        np.random.default_rng(seed).integers(len(units), size=len(units) // 2)
    ):
        rows.append(own := np.flatnonzero(by_unit == unit))
        shifts.append(np.full(len(own), len(sentences) - starts[unit]))
        sentences += [Sentence((), document=number)] * len(units[unit])
    taken = Findings(*(getattr(findings, f.name)[np.concatenate(rows)] for f in fields(findings)))
    return replace(taken, sentence=taken.sentence + np.concatenate(shifts)), sentences


def judged(pool: Findings, point: CurvePoint | None, wanted: float) -> tuple[bool, float]:
    """Whether it misses on the pool, and its recall there. No promise is no miss, and no recall."""
    if point is None:
        return False, 0.0
    whole, kept = count(pool), count(pool.where(pool.score >= point.threshold))
    return (kept.precision or 0) < wanted, kept.tp / (whole.tp + whole.fn)


def main() -> None:
    splits = ("eng.testa", "eng.testb")
    units = [
        unit for name in splits for unit in documents(hpner.read(corpus_path("conll2003") / name))
    ]
    pool = [sentence for unit in units for sentence in unit]
    tagged = list(hpner.load("crf").tag_sentences(pool, Settings()))
    findings, targets = judge(MentionTable.of(pool), MentionTable.of(tagged)), {}
    draws = [drawn(findings, units, seed) for seed in range(DRAWS)]
    unmarked = [(rows, [Sentence(())] * len(sentences)) for rows, sentences in draws]
    for marks, each in (("marked", draws), ("unmarked", unmarked)):
        numbered = [(rows, document_numbers(sentences)) for rows, sentences in each]
        for type_, levels in TARGETS.items():
            own = findings.of_type(type_)
            curves = [
                Promiser.of(rows.of_type(type_), document, RISK) for rows, document in numbered
            ]
            for wanted in levels:
                best = getattr(curve(own).at_precision(wanted), "recall", 0.0)
                results = {
                    name: np.mean([judged(own, rule(c, wanted), wanted) for c in curves], axis=0)
                    for name, rule in RULES.items()
                }
                figures = [f"{n} misses {m:.1%}, recall {r:.1%}" for n, (m, r) in results.items()]
                print(f"{marks} {type_} {wanted}: {'; '.join(figures)}; hindsight {best:.1%}")
                missed, recall = results["promised"]
                targets[f"{marks} {type_} {wanted}: misses 10% at most"] = missed <= RISK
                if (marks, type_, wanted) == ("marked", "ORG", 0.93):
                    targets["ORG 0.93: within 6 points"] = best - recall <= MOST_RECALL_LOST
    conclude(targets)


if __name__ == "__main__":
    main()
