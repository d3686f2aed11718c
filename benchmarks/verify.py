"""How often a review's promise misses, and how much it keeps: python -m benchmarks.verify

The shipped `crf` tags CoNLL-2003 test and WNUT-17 test, typed as raw text, and the gold is the
judge. Each draw is a whole review, whose threshold is then judged on all of the collection. The
worst cases are simulated: curves on which every threshold falls short by one mention.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

import hpner
from benchmarks.common import conclude, corpus_path
from hpner.corpus.documents import documents
from hpner.evaluation.verifying import sampling, verdicts
from hpner.evaluation.verifying.review import Aim
from hpner.evaluation.verifying.texts import Texts
from hpner.models.verified_point import Unit
from hpner.text.documents import documents_of
from hpner.text.rows import Row
from hpner.text.splitting.conventions import convention_of
from hpner.text.splitting.raw import spans_in_whole, whole_text
from hpner.text.splitting.typed import typed

DRAWS, FLAT_DRAWS, RISK = 200, 1000, 0.1
CONLL_AIMS = (("LOC", 0.95), ("PER", 0.97), ("ORG", 0.9), ("ORG", 0.95))
LEAST_RECALL = {("LOC", 0.95): 0.8, ("PER", 0.97): 0.75}
WNUT_TYPES = {"person": "PER", "location": "LOC", "corporation": "ORG", "group": "ORG"}
WNUT_AIMS = (("PER", 0.6), ("PER", 0.75), ("LOC", 0.5), ("ORG", 0.2))
# The mentions, the marks and the precision wanted.
FLAT_CURVES = (
    (600, 400, 0.95), (2_000, 400, 0.95), (20_000, 400, 0.98), (20_000, 400, 0.9),
    (20_000, 100, 0.9), (200_000, 2_000, 0.8),
)  # fmt: skip
UNITS: tuple[Unit, ...] = ("mention", "name")

Place = tuple[str, int, int, str]  # a mention's document, start, end and type


@dataclass(frozen=True)
class Pool:
    """A corpus as raw text, with `crf`'s mentions in it and the gold's."""

    name: str
    tagged: sampling.Tagged
    gold: set[Place]

    @classmethod
    def of(cls, corpus: str, file: str, types: dict[str, str]) -> "Pool":
        sentences = hpner.read(corpus_path(corpus) / file)
        convention = convention_of(sentences)
        texts, gold = [], set()
        for number, document in enumerate(documents(sentences)):
            raw = typed(document, convention)
            texts.append(whole_text(raw)[0])
            for span in spans_in_whole(raw):
                gold.add((str(number), span.start, span.end, types.get(span.type, span.type)))
        tagger = hpner.load("crf")
        tagged = sampling.tag(tagger, tagger.settings, Texts.of(corpus, documents_of(texts)))
        return cls(corpus, tagged, gold)

    def is_right(self, row: Row) -> bool:
        return (str(row.document), row.start, row.end, row.type) in self.gold

    def threshold(self, aim: Aim, seed: int) -> float | None:
        review, _ = sampling.draw(self.tagged, aim, seed)
        marks = []
        for item in review.items:
            assert item.start is not None
            end = item.start + len(item.mention)
            marks.append((item.document, item.start, end, item.type) in self.gold)
        [verdict] = verdicts.conclude(review.with_marks(marks)).promises.values()
        return verdict.threshold

    def units(self, type_: str, per: Unit) -> Sequence[Row]:
        """List a type's mentions, or the best-scored one of each name."""
        rows = [row for row in self.tagged.rows if row.type == type_]
        if per == "mention":
            return rows
        best: dict[str, Row] = {}
        for row in sorted(rows, key=lambda row: -(row.score or 0)):
            best.setdefault(sampling.name_in(row), row)
        return list(best.values())


def real_draws(pool: Pool, type_: str, wanted: float, marks: int, per: Unit) -> dict[str, bool]:
    """No promise counts as no miss, and as nothing kept."""
    units = pool.units(type_, per)
    scores = np.array([row.score for row in units])
    is_right = np.array([pool.is_right(row) for row in units])
    misses, right_kept = 0, 0
    for seed in range(DRAWS):
        threshold = pool.threshold(Aim({type_: wanted}, marks, 1 - RISK, per), seed)
        if threshold is not None:
            kept = is_right[scores >= threshold]
            misses += kept.mean() < wanted
            right_kept += kept.sum()

    name = f"{pool.name}, {type_} {wanted}, {marks} marks of {len(units)} per {per}"
    targets = {f"{name}: misses 10% at most": bool(misses <= RISK * DRAWS)}
    if per == "name":
        kept_text = f"keeps {right_kept / DRAWS / is_right.sum():.1%} of the right names found"
    else:
        recall = right_kept / DRAWS / sum(place[-1] == type_ for place in pool.gold)
        kept_text = f"recall {recall:.1%}"
        least = LEAST_RECALL.get((type_, wanted))
        if least:
            targets[f"{name}: recall {least:.0%}"] = bool(recall >= least)
    print(f"{name}: misses {misses / DRAWS:.1%}, {kept_text}", flush=True)
    return targets


def flat_curve(mentions: int, marks: int, wanted: float) -> dict[str, bool]:
    """Every threshold falls short here, so every promise is a miss."""
    ranks = np.arange(1, mentions + 1)
    fewest_too_many = np.floor((1 - wanted) * ranks + 1e-6) + 1
    is_right = np.diff(fewest_too_many, prepend=0) == 0
    random = np.random.default_rng([mentions, marks])
    scores = np.sort(random.random(mentions))[::-1]
    thresholds = sampling.thresholds_among(scores.tolist(), marks)
    promises = 0
    for _ in range(FLAT_DRAWS):
        drawn = random.choice(mentions, marks, replace=False)
        tally = verdicts.Tally.of(
            thresholds, scores[drawn].tolist(), is_right[drawn].tolist(), RISK
        )
        promises += tally.loosest(wanted) is not None
    name = f"flat under {wanted}, {marks} marks of {mentions}"
    print(f"{name}: misses {promises / FLAT_DRAWS:.1%}", flush=True)
    return {f"{name}: misses 10% at most": promises <= RISK * FLAT_DRAWS}


def main() -> None:
    targets: dict[str, bool] = {}
    conll = Pool.of("conll2003", "eng.testb", {})
    for per, (type_, wanted) in product(UNITS, CONLL_AIMS):
        targets |= real_draws(conll, type_, wanted, 400, per)
    # Of some types it has fewer mentions than 400, and marking all of them could never miss.
    wnut = Pool.of("wnut17", "emerging.test.annotated", WNUT_TYPES)
    for per, (type_, wanted) in product(UNITS, WNUT_AIMS):
        targets |= real_draws(wnut, type_, wanted, 100, per)
    for curve in FLAT_CURVES:
        targets |= flat_curve(*curve)
    conclude(targets)


if __name__ == "__main__":
    main()
