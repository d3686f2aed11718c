import numpy as np
import pytest

from hpner.evaluation.measures.curves import curve
from hpner.evaluation.measures.findings import Findings, Kind
from hpner.evaluation.measures.intervals import Resampler
from hpner.text.sentences import Sentence

DOCUMENTS, MENTIONS = 30, 1_200


def findings_in(sentence, kind, score):
    ones, types = np.ones(len(kind), dtype=int), np.full(len(kind), "ORG")
    return Findings(kind, sentence, ones, ones, types, types, score)


@pytest.mark.parametrize("wanted", [0.5, 0.8, 0.9, 1.0])
def test_each_draws_recall_is_that_of_its_documents_written_out(wanted):
    generator = np.random.default_rng(0)
    score = generator.random(MENTIONS).round(2)  # so that many scores are equal
    errors = generator.choice([Kind.SPURIOUS, Kind.MISSED], MENTIONS)
    kind = np.where(generator.random(MENTIONS) < 0.3 + 0.7 * score, Kind.CORRECT, errors)
    rows = findings_in(np.sort(generator.integers(DOCUMENTS, size=MENTIONS)), kind, score)
    resampler = Resampler([Sentence(("a",), document=number) for number in range(DOCUMENTS)])

    one_in_each = findings_in(np.arange(DOCUMENTS), kind[:DOCUMENTS], score[:DOCUMENTS])
    by_document = [resampler.count(one_in_each.take([number])) for number in range(DOCUMENTS)]
    times_drawn = np.transpose(by_document).astype(int)
    assert (times_drawn.sum(axis=1) == DOCUMENTS).all() and (times_drawn[0] == 1).all()
    assert len(np.unique(times_drawn, axis=0)) == len(times_drawn)

    recalls = resampler.recall_at(rows, wanted)
    for draw in range(0, len(recalls), 40):
        repeated = rows.take(np.repeat(np.arange(MENTIONS), times_drawn[draw][rows.sentence]))
        best = curve(repeated).at_precision(wanted)
        assert recalls[draw] == pytest.approx(best.recall if best else 0)
