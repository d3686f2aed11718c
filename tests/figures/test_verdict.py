import numpy as np
import pytest

from hpner.corpus.table import MentionTable
from hpner.figures.verdict import Verdict, leader
from hpner.models.settings import Settings
from hpner.workflows import adding, workspace
from hpner.workflows.points import evaluate
from hpner.workflows.splits import splits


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
