"""How often a tuned threshold misses its precision: python -m benchmarks.coverage

Documents are drawn with replacement from CoNLL-2003 dev and test, so the pool stands for all text
of its kind, and one that is drawn twice stands for two. The threshold that a draw gives is judged
on the whole pool. The worst case is simulated: a curve that lies just under the precision wanted.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

import hpner
from benchmarks.common import conclude, corpus_path
from hpner.corpus.documents import document_numbers
from hpner.evaluation.measures.counts import count
from hpner.evaluation.measures.curves import curve
from hpner.evaluation.measures.findings import Findings, Kind
from hpner.evaluation.measures.pairing import Labelled
from hpner.evaluation.promises import measuring
from hpner.evaluation.promises.evidence import Sample, sample_of
from hpner.evaluation.promises.thresholds import Promiser, kept_by
from hpner.models.settings import Settings
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence
from hpner.text.tokens import Ints

DRAWS, FLAT_DRAWS, RISK = 400, 1000, 0.1
DOCUMENTS = (30, 100, 223)
AIMS = (("ORG", 0.93), ("ORG", 0.95), ("PER", 0.97), ("PER", 0.98), ("LOC", 0.95), ("LOC", 0.97))
HARD_AIMS, LEAST_MEAN_RECALL = AIMS[1::2], 0.55
FLAT_MENTIONS, FLAT_PRECISIONS, SHORTFALL = (400, 1000, 2500, 6000), (0.9, 0.95, 0.98), 0.001


class Pool:
    """The shipped `crf` on all the documents, as tokens and as text."""

    def __init__(self) -> None:
        folder = corpus_path("conll2003")
        self.sentences = [
            replace(sentence, document=10_000 * number + (sentence.document or 0))
            for number, name in enumerate(("eng.testa", "eng.testb"))
            for sentence in hpner.read(folder / name)
        ]
        tagger = hpner.load("crf")

        def run(sentences: Sequence[Sentence]) -> MentionTable:
            return MentionTable.of(list(tagger.tag_sentences(sentences, Settings())))

        gold = Labelled("pool", self.sentences)
        measurement = measuring.measure(tagger, Settings(), gold, run)
        self.forms = [form.findings for form in measurement.forms]
        self.document = document_numbers(self.sentences)
        self.starts = np.append(0, np.bincount(self.document).cumsum())

    def draw(self, size: int, seed: int, *, marked: bool) -> tuple[list[Findings], Sample]:
        drawn = np.random.default_rng([size, seed]).integers(len(self.starts) - 1, size=size)
        sentences: list[Sentence] = []
        for number, document in enumerate(drawn):
            for sentence in self.sentences[self.starts[document] : self.starts[document + 1]]:
                tokens = (f"{len(sentences)}:", *sentence.tokens[1:])  # so that it is no copy
                sentences.append(Sentence(tokens, document=number if marked else None))
        return [self._rows(form, drawn) for form in self.forms], sample_of(sentences)

    def _rows(self, findings: Findings, drawn: Ints) -> Findings:
        its_document = self.document[findings.sentence]
        rows = [np.flatnonzero(its_document == document) for document in drawn]
        sizes = np.diff(self.starts)[drawn]
        shifts = np.repeat(sizes.cumsum() - sizes - self.starts[drawn], [*map(len, rows)])
        chosen = findings.take(np.concatenate(rows))
        return replace(chosen, sentence=chosen.sentence + shifts)

    def judged(self, type_: str, threshold: float | None, wanted: float) -> tuple[bool, float]:
        """Whether it misses in either form, and its recall. No promise is no miss and no recall."""
        if threshold is None:
            return False, 0.0
        forms = [form.of_type(type_) for form in self.forms]
        kept = [count(form.where(kept_by(threshold, form))) for form in forms]
        whole = count(forms[0])
        misses = any((counts.precision or 0) < wanted for counts in kept)
        return misses, kept[0].tp / (whole.tp + whole.fn)


def real_draws(pool: Pool, size: int, *, marked: bool) -> dict[str, bool]:
    draws = [pool.draw(size, seed, marked=marked) for seed in range(DRAWS)]
    name = f"{size} {'marked' if marked else 'unmarked'} documents"
    targets, recalls = {}, {}
    for type_, wanted in AIMS:
        promised, face_value = [], []
        for forms, sample in draws:
            of_type = [form.of_type(type_) for form in forms]
            threshold = Promiser(of_type, sample, RISK).threshold(wanted)
            promised.append(pool.judged(type_, threshold, wanted))
            point = curve(of_type[0]).at_best_f(least_precision=wanted)
            face_value.append(pool.judged(type_, point.threshold if point else None, wanted))
        missed, recalls[type_, wanted] = np.mean(promised, axis=0)
        best = curve(pool.forms[0].of_type(type_)).at_precision(wanted)
        print(
            f"{name}, {type_} {wanted}: misses {missed:.1%}, recall {recalls[type_, wanted]:.1%}; "
            "face value misses {:.1%}, recall {:.1%}; ".format(*np.mean(face_value, axis=0))
            + f"hindsight {best.recall if best else 0:.1%}",
            flush=True,
        )
        targets[f"{name}, {type_} {wanted}: misses 10% at most"] = missed <= RISK
    mean_recall = np.mean([recalls[aim] for aim in HARD_AIMS])
    print(f"{name}: mean recall at the higher precisions {mean_recall:.1%}")
    if (size, marked) == (100, True):
        targets[f"{name}: mean recall 55%"] = bool(mean_recall >= LEAST_MEAN_RECALL)
    return targets


def flat_curve(mentions: int, wanted: float) -> dict[str, bool]:
    """Every threshold falls short here, so every promise is a miss."""
    random = np.random.default_rng([mentions, round(100 * wanted)])
    places = np.arange(mentions)
    sample = sample_of([Sentence((str(place),), document=place // 5) for place in places.tolist()])
    types = np.full(mentions, "X")
    promises = 0
    for _ in range(FLAT_DRAWS):
        is_right = random.random(mentions) < wanted - SHORTFALL
        kinds = np.where(is_right, Kind.CORRECT, Kind.SPURIOUS)
        scores = random.random(mentions)
        findings = Findings(kinds, places, 0 * places, 0 * places + 1, types, types, scores)
        promises += Promiser([findings], sample, RISK).threshold(wanted) is not None
    name = f"flat under {wanted}, {mentions} mentions"
    print(f"{name}: misses {promises / FLAT_DRAWS:.1%}", flush=True)
    return {f"{name}: misses 10% at most": promises <= RISK * FLAT_DRAWS}


def main() -> None:
    pool = Pool()
    targets: dict[str, bool] = {}
    for size, marked in product(DOCUMENTS, (True, False)):
        targets |= real_draws(pool, size, marked=marked)
    for mentions, wanted in product(FLAT_MENTIONS, FLAT_PRECISIONS):
        targets |= flat_curve(mentions, wanted)
    conclude(targets)


if __name__ == "__main__":
    main()
