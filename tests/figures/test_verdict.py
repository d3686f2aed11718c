import numpy as np
import pytest

import hpner
from hpner import locations
from hpner.corpus.table import MentionTable
from hpner.figures.verdict import Verdict, leader
from hpner.models.settings import Settings
from hpner.workflows.data import adding
from hpner.workflows.evaluation.points import evaluate
from hpner.workflows.evaluation.splits import splits
from hpner.workflows.models import workspace


@pytest.fixture
def system(write):
    """100 documents, each with one mention at tokens 0 and 1."""
    corpus = "".join(f"-DOCSTART- O\n\nA{n} B-X\nB I-X\nc O\n\n" for n in range(100))
    split = splits(write(corpus))["all"]

    def system(name, *runs):
        """A run is its sentences, a first token, a last one and a score."""
        rows = sorted((n, *rest) for sentences, *rest in runs for n in sentences)
        sentence, first, last, score = map(np.array, zip(*rows, strict=True))
        table = MentionTable(sentence, first, last, np.full(len(rows), "X"), score)
        adding.add_predictions(name, "corpus", split, table)
        return evaluate(name, workspace.models()[0][name], split, Settings())

    return system


def test_the_verdict_names_the_better_system_and_accounts_for_its_whole_lead(system):
    good = system("good", (range(90), 0, 1, 0.9))
    poor = system(
        "poor",
        (range(50), 0, 1, 0.9),
        (range(95, 100), 0, 1, 0.9),
        (range(50, 70), 0, 1, 0.2),
        (range(70, 85), 0, 0, 0.5),
    )
    verdict = Verdict([poor, good], "X", 0.95)
    assert "good keeps the most recall: 90.0%" in verdict.conclusion
    assert "35.0 points" in verdict.conclusion and "is real" in verdict.conclusion
    assert "finds 40 mentions that poor does not, and poor 5" in verdict.reasons
    assert "scores 20 under its threshold" in verdict.reasons
    assert "gives 15 a wrong span or type" in verdict.reasons and "nothing at 5" in verdict.reasons
    assert verdict.where().iloc[0].tolist() == ["Tokens", "2", 100, 40, 5, 35.0]


def test_a_small_lead_could_be_chance(system):
    one, other = system("one", (range(51), 0, 1, 0.9)), system("two", (range(50, 100), 0, 1, 0.9))
    assert Verdict([one, other], "X", 0.9).differences()["The difference"][0] == "could be chance"


def test_systems_without_scores_meet_as_they_are(system):
    wary = system("wary", (range(54), 0, 1, np.nan), (range(6), 2, 2, np.nan))
    eager = system("eager", (range(90), 0, 1, np.nan), (range(60), 2, 2, np.nan))
    assert leader([wary, eager], "X", 0.95) == "No model here reaches 95% precision on X."
    verdict = Verdict([eager, wary], "X", 0.95)
    assert verdict.ahead is wary and not verdict.is_matched
    assert verdict.differences_as_set()["Lead"].tolist() == [30.0, -36.0]


def test_a_rival_just_short_of_the_precision_is_not_taken_for_a_worse_one(system):
    low = system("low", (range(5), 0, 1, 0.9))
    near = system("near", (range(94), 0, 1, 0.9), (range(6), 2, 2, 0.9))
    conclusion = Verdict([near, low], "X", 0.95).conclusion
    assert "near does not reach it" in conclusion and "89.0 points less recall" in conclusion


def test_a_third_model_changes_nothing_between_the_first_two(system):
    two = [system("a", (range(90), 0, 1, 0.9)), system("b", (range(70), 0, 1, 0.9))]
    third = system("c", (range(10), 0, 0, np.nan))
    assert Verdict([third, *two], "X", 0.9).conclusion == Verdict(two, "X", 0.9).conclusion
    assert "a and twin tie" in leader([*two, system("twin", (range(90), 0, 1, 0.5))], "X", 0.9)


def test_an_export_is_not_credited_with_what_it_leaves_out():
    aim = {"ORG": 0.999, "LOC": 0.9}
    hpner.tune("crf", "sample/test.conll", aim, out=locations.home() / "models/mine")
    dev, model = splits(locations.SAMPLE_CORPUS)["dev"], workspace.models()[0]["mine"]
    outcome = evaluate("mine", model, dev, Settings())
    assert leader([outcome], "ORG", 0.5).startswith("No model")
    assert outcome.curve("LOC").threshold.min() >= model.exported.thresholds["LOC"]
