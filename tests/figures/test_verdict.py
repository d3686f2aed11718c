from dataclasses import replace

import numpy as np
import pytest

import hpner
from hpner.evaluation.comparison import Comparison
from hpner.evaluation.measures.counts import count
from hpner.figures import differences
from hpner.figures.verdict import conclusion, leader, reasons
from hpner.models import catalog
from hpner.models.settings import Settings
from hpner.system import locations
from hpner.text.mention_table import MentionTable
from hpner.workspace import adding
from tests.evaluating import evaluate, splits


@pytest.fixture
def systems(write):
    def on(document):
        corpus = "".join(f"-DOCSTART- O\n\nA{n} {document}\n\n" for n in range(100))
        split = splits(write(corpus))["all"]

        def system(name, *runs):
            """A run is its sentences, a first token, a last one, a score and maybe a type."""
            rows = sorted((n, *rest, "X")[:5] for sentences, *rest in runs for n in sentences)
            sentence, first, last, score, type_ = map(np.array, zip(*rows, strict=True))
            table = MentionTable(sentence, first, last, type_, score)
            adding.add_predictions(name, "corpus", split, table)
            return evaluate(name, catalog.at_hand().taggers[name], split, Settings())

        return system

    return on


@pytest.fixture
def system(systems):
    """100 documents, each with one mention at tokens 0 and 1."""
    return systems("B-X\nB I-X\nc O")


@pytest.fixture
def specialists(systems):
    """Each document has a long X and a short Y. The first system takes 40 of Y for X."""
    system = systems("B-X\nB I-X\nC B-Y")
    long = system(
        "long", (range(95), 0, 1, 0.9), (range(30), 2, 2, 0.5, "Y"), (range(30, 70), 2, 2, 0.6)
    )
    return long, system("short", (range(20), 0, 1, 0.9), (range(80), 2, 2, 0.9, "Y"))


def test_the_verdict_names_the_better_system_and_accounts_for_its_whole_lead(system):
    good = system("good", (range(90), 0, 1, 0.9))
    poor = system(
        "poor",
        (range(50), 0, 1, 0.9),
        (range(95, 100), 0, 1, 0.9),
        (range(50, 70), 0, 1, 0.2),
        (range(70, 85), 0, 0, 0.5),
    )
    comparison = Comparison([poor, good], "X", 0.95)
    assert conclusion(comparison) == (
        "At 95% precision on X, good keeps the most recall: 90.0%. "
        "Against poor, that is 35.0 points more recall (too much to be chance)."
    )
    assert reasons(comparison)[0] == (
        "At that precision, good finds 40 mentions that poor misses, and misses 5 that poor finds. "
        "Of the 40, poor scores 20 under its threshold, gives 15 a wrong span or type and finds "
        "nothing at 5."
    )
    assert differences.by_slice(comparison).iloc[0].tolist() == ["Tokens", "2", 100, 40, 5, 35.0]


def test_a_small_lead_could_be_chance(system):
    one, other = system("one", (range(51), 0, 1, 0.9)), system("two", (range(50, 100), 0, 1, 0.9))
    table = differences.at_the_precision(Comparison([one, other], "X", 0.9))
    assert table["The difference"][0] == "could be chance"


def test_systems_without_scores_meet_as_they_are(system):
    wary = system("wary", (range(54), 0, 1, np.nan), (range(6), 2, 2, np.nan))
    eager = system("eager", (range(90), 0, 1, np.nan), (range(60), 2, 2, np.nan))
    assert leader([wary, eager], "X", 0.95) == "No model here reaches 95% precision on X."
    comparison = Comparison([eager, wary], "X", 0.95)
    assert comparison.ahead is wary and not comparison.is_matched
    assert [lead.value for lead in differences.as_set(comparison)["Lead"]] == [30.0, -36.0]
    assert "They differ most in “spurious” (6 against 60)" in reasons(comparison)[1]


def test_a_rival_just_short_of_the_precision_is_not_taken_for_a_worse_one(system):
    low = system("low", (range(5), 0, 1, 0.9))
    near = system("near", (range(94), 0, 1, 0.9), (range(6), 2, 2, 0.9))
    said = conclusion(Comparison([near, low], "X", 0.95))
    assert "near does not reach it" in said and "89.0 points less recall" in said


def test_a_third_model_changes_nothing_between_the_first_two(system):
    two = [system("a", (range(90), 0, 1, 0.9)), system("b", (range(70), 0, 1, 0.9))]
    third = system("c", (range(10), 0, 0, np.nan))
    assert conclusion(Comparison([third, *two], "X", 0.9)) == conclusion(Comparison(two, "X", 0.9))
    assert "a and twin tie" in leader([*two, system("twin", (range(90), 0, 1, 0.5))], "X", 0.9)


def test_an_export_is_not_credited_with_what_it_leaves_out():
    aim = {"ORG": 0.999, "LOC": 0.9}
    hpner.tune("crf", "sample/test.conll", aim, out=locations.home() / "models/mine")
    dev, tagger = splits(locations.SAMPLE_CORPUS)["dev"], catalog.at_hand().taggers["mine"]
    outcome = evaluate("mine", tagger, dev, Settings())
    assert leader([outcome], "ORG", 0.5).startswith("No model")
    assert outcome.curve("LOC").threshold.min() >= tagger.settings.thresholds["LOC"]
    source = evaluate("crf", catalog.at_hand().taggers["crf"], dev, Settings())
    lost = Comparison([source, outcome], "ORG", 0.5).losses
    assert lost.under_threshold and not (lost.wrong_span_or_type or lost.unnoticed)


def test_on_all_types_the_verdict_has_the_figure_of_the_matched_charts(specialists):
    comparison = Comparison(specialists, None, 0.95)
    assert specialists[0].curve(None).at_precision(0.95).recall == 0.475
    assert count(specialists[0].matched(0.95).findings).recall == 0.625
    assert "on each type kept, long keeps the most recall: 62.5%" in conclusion(comparison)
    assert differences.at_the_precision(comparison)["Lead"][0].value == 12.5


def test_the_verdict_says_what_the_other_is_better_at(specialists):
    *_, strengths, types = reasons(Comparison(specialists, None, 0.95))
    assert "long gains most on mentions of length 2: 75.0 points" in strengths
    assert "short gains most on mentions of length 1: 50.0 points" in strengths
    assert types == reasons(Comparison(specialists, "X", 0.95))[-1]
    assert types == "On Y, short keeps more at 95%."


def test_the_verdict_names_the_types_that_matching_drops(systems):
    system = systems("B-X\nB I-X\nC B-Y")
    both = system("both", (range(90), 0, 1, 0.9), (range(50), 2, 2, 0.9, "Y"))
    said = reasons(Comparison([both, system("one", (range(90), 0, 1, 0.9))], None, 0.95))
    assert said[-1] == "At 95%, one must leave out Y."


def test_the_verdict_names_the_confusion_that_parts_two_systems(systems):
    system = systems("B-X\nB I-X\nC B-Y")
    confused = system("confused", (range(90), 0, 1, np.nan), (range(40), 2, 2, np.nan))
    comparison = Comparison([confused, system("clear", (range(90), 0, 1, np.nan))], "X", 0.95)
    assert "Y taken for X (0 against 40)" in reasons(comparison)[0]


def test_a_system_is_not_beaten_by_a_part_of_itself(systems):
    system = systems("B-X\nB I-X\nC B-Y\nD B-Z")
    x, y = (range(90), 0, 1, np.nan), (range(90), 2, 2, np.nan, "Y")
    whole = system(
        "whole", x, y, (range(90), 3, 3, np.nan, "Y"), (range(90, 99), 3, 3, np.nan, "Z")
    )
    comparison = Comparison([system("part", x), whole], None, 0.95)
    assert comparison.recalls == {"whole": 0.33, "part": 0.3}
    assert reasons(comparison)[-1].startswith("At 95%, whole must leave out Y.")


def test_systems_without_scores_are_also_compared_in_precision(system):
    found = range(90), 0, 1, np.nan
    pair = [system("clean", found), system("noisy", found, (range(18), 2, 2, np.nan))]
    comparison = Comparison(pair, "X", 0.8)
    assert "clean and noisy tie, with 90.0% recall. As set, clean" in conclusion(comparison)
    assert "16.7 points more precision (too much to be chance)" in conclusion(comparison)


def test_a_model_meets_its_own_pin_as_they_are_set(system):
    live = system("live", (range(50), 0, 1, 0.9), (range(50, 90), 0, 1, 0.5))
    pin = replace(live, name="pin", thresholds={"X": 0.7})
    said = conclusion(Comparison([live, pin], "X", 0.9))
    assert "As set, live against pin has the same precision, and 40.0 points more recall" in said


def test_a_type_that_the_gold_lacks_has_no_winner(system):
    pair = [system(name, (range(9), 2, 2, 0.9, "Y")) for name in "ab"]
    assert conclusion(Comparison(pair, "Y", 0.9)) == "The gold has no Y in all."


def test_of_two_kinds_of_error_that_tie_the_verdict_names_the_first_in_the_text(system):
    spurious, too_short = (2, 2, np.nan), (0, 0, np.nan)
    clean = system("clean", (range(100), 0, 1, np.nan))
    for name, first, second in (
        ("spurious", spurious, too_short),
        ("span too short", too_short, spurious),
    ):
        noisy = system(name.replace(" ", "-"), (range(20), *first), (range(20, 40), *second))
        said = " ".join(reasons(Comparison([clean, noisy], "X", 0.95)))
        assert f"differ most in “{name}” (0 against 20)" in said


def test_the_verdict_never_says_gains_most_of_a_slice_that_the_table_outdoes(write):
    documents = ["B I-X\nc O"] * 60 + ["b O\nc O"] * 38 + ["B I-X\nC I-X"] * 2
    corpus = "".join(f"-DOCSTART- O\n\nA{n} B-X\n{rest}\n\n" for n, rest in enumerate(documents))
    split = splits(write(corpus))["all"]
    gold = split.gold
    outcomes = []
    for name, first, stop in (("wide", 0, 100), ("narrow", 30, 98)):
        found = (column[first:stop] for column in (gold.sentence, gold.first, gold.last, gold.type))
        adding.add_predictions(name, "corpus", split, MentionTable(*found, np.ones(stop - first)))
        outcomes.append(evaluate(name, catalog.at_hand().taggers[name], split, Settings()))
    comparison = Comparison(outcomes, "X", 0.9)
    assert differences.by_slice(comparison)["Lead in recall"].max() == 100  # on two mentions
    said = " ".join(reasons(comparison))
    assert "gains most" not in said
    assert "wide gains 50.0 points of recall on mentions of length 2. Its wider leads" in said
