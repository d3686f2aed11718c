import numpy as np

from hpner.evaluation.measures.findings import Findings, Kind
from hpner.evaluation.promises.evidence import sample_of
from hpner.evaluation.promises.measuring import Measurement, NamedFindings
from hpner.evaluation.promises.offers import tune_with_offers
from hpner.evaluation.promises.tuning import Aim, tune
from hpner.models.point import Evidence
from hpner.models.settings import Settings
from hpner.text.sentences import Sentence

PLACES = np.arange(1000)
SAMPLE = sample_of([Sentence((str(place),), document=place // 5) for place in PLACES.tolist()])
AIM = Aim({"X": 0.95})


def flat(precision, seed):
    """A model whose true precision is the same at every threshold."""
    random = np.random.default_rng(seed)
    kinds = np.where(random.random(len(PLACES)) < precision, Kind.CORRECT, Kind.SPURIOUS)
    types, scores = np.full(len(PLACES), "X"), random.random(len(PLACES))
    findings = Findings(kinds, PLACES, 0 * PLACES, 0 * PLACES + 1, types, types, scores)
    evidence = Evidence("text", "", 200, 1000, None, 0, is_dev=False)
    forms = [NamedFindings(findings, PLACES)]
    return Measurement("model", Settings(), None, forms, SAMPLE, evidence, None)


def test_an_offer_is_promised_as_if_the_user_had_asked_for_it():
    measurement = flat(0.85, 0)
    point, lowered = tune_with_offers(measurement, AIM, ["X"], 0.5)
    assert point.promised_types == ["X"] and point == tune(measurement, Aim(lowered))
    refused, none = tune_with_offers(measurement, AIM, [], 0.5)
    assert not none and not refused.promised_types
    assert refused.promises["X"].highest == lowered["X"]


def test_nothing_is_offered_under_the_least_precision_or_in_place_of_one_that_holds():
    point, lowered = tune_with_offers(flat(0.45, 0), AIM, ["X"], 0.5)
    assert not lowered and point.promises["X"].highest is None
    point, lowered = tune_with_offers(flat(0.99, 0), AIM, ["X"], 0.5)
    assert not lowered and point.promises["X"].wanted == 0.95


def test_an_offer_leaves_room_under_the_luckiest_bound():
    for seed in range(20):
        measurement = flat(0.85, seed)
        offer = tune(measurement, AIM).promises["X"].highest
        assert 0.75 < offer == tune_with_offers(measurement, AIM, ["X"], 0.5).lowered["X"]
        assert tune(measurement, Aim({"X": offer + 0.005})).promised_types == ["X"]
