"""Overlapping mentions and invented strings, in what the pages show."""

import re
from dataclasses import replace

import pytest

from hpner.evaluation.comparison import Comparison
from hpner.evaluation.evaluator import Evaluator
from hpner.evaluation.measures.search import Query, search
from hpner.evaluation.ranked_doubts import RankedDoubts
from hpner.figures import bars, doubts, tables, verdict
from hpner.figures.palette import Palette
from hpner.figures.sentence_cards import Cards
from hpner.figures.sentences import marked
from hpner.models.kinds.predictions import Predicted, Predictions
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Invented, Mention, Sentence
from tests.evaluating import splits

PALETTE = Palette.of([], ["bold", "plain"])
OUTER, INNER, CROSSING = Mention(0, 2, "ORG", 0.9), Mention(2, 2, "LOC", 0.8), Mention(2, 3, "X", 1)
STRING = Invented("<i>Zed</i>", "ORG", 0.4)


@pytest.fixture
def outcomes(write):
    split = splits(write("Bank B-ORG\nof I-ORG\nOslo I-ORG\nfell O\n"))["all"]

    def outcome(name, mentions, invented):
        table = MentionTable.of([replace(split.sentences[0], mentions=mentions, invented=invented)])
        model = Predictions({split.text.tokens_digest: Predicted("corpus", "all", table)})
        return Evaluator().evaluate(name, Tagger(name, model), split, Settings())

    return [outcome("bold", (OUTER, INNER, CROSSING), (STRING,)), outcome("plain", (OUTER,), ())]


def first_card(outcomes, hits):
    return Cards(outcomes[0].split, outcomes, PALETTE).of_hit(0, hits)


def invented_hits(outcomes):
    findings = [outcome.findings for outcome in outcomes]
    return search(outcomes[0].split.sentences, findings, Query(kind="invented"), None)


def test_each_overlapping_mention_lies_under_its_own_tokens(outcomes):
    table = first_card(outcomes, invented_hits(outcomes)).partition("</table>")[0]
    rows = []
    for row in table.split("<tr")[1:]:
        cells = re.findall(r'<td(?: colspan="(\d)")?>(.*?)</td>', row)
        texts = [(int(span or 1), re.sub("<.*?>", "", cell).strip()) for span, cell in cells]
        rows.append([text for span, text in texts for _ in range(span)])
    assert rows == [
        ["Bank of", "Oslo", "fell"],
        ["ORG", "ORG", ""],
        ["ORG 0.900", "ORG 0.900", ""],
        ["", "X 1.000", "X 1.000"],
        ["", "LOC 0.800", ""],
        ["ORG 0.900", "ORG 0.900", ""],
    ]


def test_an_invented_string_is_shown_as_typed_and_downloaded(outcomes):
    hits = invented_hits(outcomes)
    html = first_card(outcomes, hits)
    assert "“&lt;i&gt;Zed&lt;/i&gt;” ORG 0.400" in html and "<i>" not in html and "<b>" not in html
    [row] = tables.matched_mentions(outcomes, hits, {}).to_dict("records")
    assert (row["Model"], row["Mention"], row["Kind"]) == ("bold", STRING.text, "invented")


def test_invented_strings_have_a_bar_only_where_a_system_has_any(outcomes):
    def bar(shown):
        trace = bars.error_kinds(shown, None, PALETTE)["data"][0]
        return dict(zip(trace["x"], trace["y"], strict=True)).get("in-<br>vented")

    assert (bar(outcomes), bar(outcomes[::-1]), bar(outcomes[1:])) == (1, 0, None)


def test_an_invented_string_casts_no_doubt_on_the_gold(outcomes):
    table = doubts.table(RankedDoubts.of_models(outcomes, {}))
    assert sorted(table["Models say"]) == ["Oslo", "Oslo fell"]


def test_the_verdict_counts_invented_strings_that_the_threshold_keeps(outcomes):
    sentence = "bold makes 1 false mention, and pin makes 0. Of those, 1 and 0 are invented"
    pinned = replace(outcomes[0], name="pin", thresholds={"ORG": 0.5})
    as_set = verdict.reasons(Comparison([outcomes[0], pinned], "ORG", 0.9))
    assert sentence in " ".join(as_set)
    assert "invented" not in " ".join(verdict.reasons(Comparison(outcomes, "ORG", 0.9)))


def test_a_preview_nests_its_marks_and_lists_what_cannot_nest():
    mentions = (Mention(0, 0, "A"), Mention(0, 2, "ORG"), Mention(2, 2, "LOC"), Mention(2, 3, "X"))
    html = marked([Sentence(("Bank", "of", "Oslo", "fell"), mentions, invented=(STRING,))], PALETTE)
    shown = re.sub("<.*?>", "", re.sub("<mark.*?>", "[", html).replace("</mark>", "]"))
    assert shown == (
        "[[Bank A] of [Oslo LOC] ORG] fell"
        "overlapping: [Oslo fell X]not in the text: [&lt;i&gt;Zed&lt;/i&gt; ORG 0.40]"
    )
