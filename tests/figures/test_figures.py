import plotly.graph_objects as go
import pytest

from hpner.evaluation.measures.counts import recall_by_length
from hpner.evaluation.measures.search import Query, search
from hpner.figures import bars, curves, tables
from hpner.figures.palette import Palette
from hpner.figures.sentence_cards import Cards
from hpner.models import catalog
from hpner.models.settings import Settings
from hpner.system import locations
from tests.evaluating import evaluate, splits

NAMES = ["<i>one</i>", "two"]
PALETTE = Palette.of([], NAMES)


def outcomes_on(split):
    taggers, _ = catalog.at_hand()
    return [
        evaluate(name, taggers[model], split, Settings({"ORG": 0.8}))
        for name, model in zip(NAMES, ("crf", "ssvm"), strict=True)
    ]


@pytest.fixture
def outcomes():
    return outcomes_on(splits(locations.SAMPLE_CORPUS)["dev"])


@pytest.mark.parametrize("type_", ["ORG", None, "ABSENT"])
def test_every_chart_is_valid_plotly_with_names_escaped(outcomes, type_):
    charts = [
        chart(outcomes, type_, PALETTE)
        for chart in (bars.recall_by_length, bars.error_kinds, bars.confusions)
    ]
    for chart in (*charts, curves.precision_recall(outcomes, type_, 0.95, PALETTE)):
        assert go.Figure(chart).data[0].name == "&lt;i&gt;one&lt;/i&gt;"


def found_behind(link, outcomes):
    query = Query(**{key: value for key, value in link.items() if key != "only"})
    findings, only = [outcome.findings for outcome in outcomes], NAMES.index(link["only"])
    hits = search(outcomes[0].split.sentences, findings, query, only)
    return sum(len(rows.kind) for rows in hits.matched)


@pytest.mark.parametrize("chart", [bars.error_kinds, bars.confusions])
@pytest.mark.parametrize("type_", ["ORG", None])
def test_a_bars_search_finds_as_many_mentions_as_the_bar_is_high(outcomes, chart, type_):
    for trace in chart(outcomes, type_, PALETTE)["data"]:
        assert any(trace["y"])
        assert [found_behind(link, outcomes) for link in trace["customdata"]] == trace["y"]


def test_a_recall_bars_search_finds_what_the_bar_lacks(outcomes):
    links = bars.recall_by_length(outcomes, "ORG", PALETTE)["data"][0]["customdata"]
    rows = recall_by_length(outcomes[0].findings.of_type("ORG"))
    lacking = [round(row.gold * (1 - row.recall)) for row in rows]
    assert [found_behind(link, outcomes) for link in links] == lacking


def test_a_long_sentence_is_shown_whole_and_as_typed(write):
    split = splits(write("<img>\tB-<b>\n&amp;\tI-<b>\nword\tO\n" * 200))["all"]
    outcomes = outcomes_on(split)
    hits = search(
        split.sentences, [outcome.findings for outcome in outcomes], Query(words="no"), None
    )
    html = Cards(split, outcomes, PALETTE).of_hit(0, hits)
    assert [html.count(text) for text in ("&lt;img&gt;", "&amp;amp;", "&lt;b&gt;")] == [200] * 3
    assert "<i>" not in html


def test_a_type_keeps_its_colour_and_shares_it_with_no_other():
    types = ["corporation", "creative-work", "group", "location", "person", "product", "ORG", "PER"]
    palette = Palette.of(types, [])
    assert len({palette.of_type(type_) for type_ in types}) == len(types)
    assert palette.of_type("ORG") == PALETTE.of_type("ORG")


@pytest.mark.parametrize(
    ("low", "high", "side"),
    [
        (1.1, 3, "above"),
        (0.2, 0.9, "below"),
        (0.5, 3, "around"),
        (1, 3, "around"),
        (0, 1, "around"),
    ],
)
def test_an_interval_takes_a_side_only_if_it_leaves_the_neutral_value_out(low, high, side):
    assert tables.Estimate((low + high) / 2, low, high).side_of(1) == side


@pytest.mark.parametrize("type_", ["ORG", None])
def test_the_tables_of_compare_have_the_figures_of_its_bars(outcomes, type_):
    def heights(chart, name):
        traces = chart(outcomes, type_, PALETTE)["data"]
        return [y for trace in traces if trace["customdata"][0]["only"] == name for y in trace["y"]]

    for name in NAMES:
        assert tables.error_kinds(outcomes, type_)[name].tolist() == heights(bars.error_kinds, name)
        confusions = tables.confusions(outcomes, type_)[name].tolist()
        assert confusions[:8] == heights(bars.confusions, name)
        recalls = [cell and cell.value for cell in tables.recall_by_length(outcomes, type_)[name]]
        assert recalls == heights(bars.recall_by_length, name)
