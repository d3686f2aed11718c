import re
from html import unescape

import pytest

from hpner.decoding.costs import Costs
from hpner.evaluation.comparison import Comparison
from hpner.figures import in_force
from hpner.models import catalog
from hpner.models.settings import Settings
from hpner.system import locations
from hpner.ui import resolving
from hpner.ui.selection import Selection
from tests.evaluating import evaluate, splits
from tests.ui.driver import html_of, opened, press

TWO = ["crf", "semi-ssvm"]


def verdict(app):
    return re.search('class="hpner-answer".*?</ul>', html_of(app))[0]


def test_settings_left_on_trade_off_are_named_beside_the_verdict_and_can_be_cleared():
    plain = opened("compare", model=TWO)
    assert "Set on Trade-off" not in html_of(plain)

    app = opened("compare", model=TWO, target="ORG", cost="4", o_bias="1", threshold="PER:0.5")
    assert verdict(app) != verdict(plain)
    for named in (
        "a cost of 4 for a false ORG (semi-ssvm)",
        "an O bias of 1 (",
        "a threshold of 0.5 for PER (",
    ):
        assert named in unescape(html_of(app))
    press(app, "Clear these settings")
    assert verdict(app) == verdict(plain)
    assert "Set on Trade-off" not in html_of(app)


@pytest.mark.parametrize("is_matched", [False, True])
def test_a_report_states_the_thresholds_of_its_charts_and_of_its_verdict(is_matched):
    dev, taggers = splits(locations.SAMPLE_CORPUS)["dev"], catalog.at_hand().taggers
    as_set = [evaluate(name, taggers[name], dev, Settings({"ORG": 0.123})) for name in TWO]
    shown = [outcome.matched(0.95) for outcome in as_set] if is_matched else as_set
    lines = in_force.for_a_report(shown, Comparison(as_set, "ORG", 0.95))
    *_, on_the_verdict = [line for line in lines if " crf " in line]
    stated = float(re.search(r"([\d.]+) for ORG", on_the_verdict)[1])
    assert stated == as_set[0].curve("ORG").at_precision(0.95).threshold
    assert ("0.123" in lines[0]) is not is_matched


def test_a_typed_share_is_a_percentage():
    app = opened("compare", model=TWO)
    app.number_input[0].set_value(0.9).run()
    assert app.number_input[0].value == 90
    assert "At 90% precision" in verdict(app)


def test_another_corpus_keeps_the_choices_that_apply_to_it(tmp_path, monkeypatch):
    (tmp_path / "news").mkdir()
    for split in ("dev", "test"):
        (tmp_path / "news" / f"{split}.txt").write_text(f"Acme B-ORG\n{split} O\n")
    (tmp_path / "genes").write_text("p53 B-GENE\nbinds O\n")
    monkeypatch.setenv("HPNER_CORPORA", str(tmp_path))
    chosen = {"split": "test", "type": "ORG", "models": tuple(TWO), "exported": "crf"}
    chosen |= {"thresholds": {"ORG": 0.5, "PER": 0.7}, "promised": ("ORG",), "o_bias": 1.0}
    before = Selection(corpus="sample", cost=3.0, **chosen)

    on_news = resolving.on_corpus(before, "news")
    assert on_news == Selection(corpus="news", **chosen).with_costs(Costs("ORG", 3.0))
    assert resolving.on_corpus(before, "genes") == Selection(corpus="genes", o_bias=1.0)
