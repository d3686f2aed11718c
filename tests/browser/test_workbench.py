import csv
import re
from contextlib import closing
from http.client import HTTPConnection
from importlib.resources import files
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from hpner.decoding.costs import Costs
from hpner.evaluation.measures.counts import count, percent
from hpner.models import catalog
from hpner.models.settings import Settings
from hpner.system import locations
from tests.browser.driver import pin, point_at, slider, wait_for_charts
from tests.evaluating import evaluate, splits
from tests.examples import ODD_TOKENS, ODD_TYPE

PLOTTED = "[...document.querySelectorAll('.js-plotly-plot')].map(c => JSON.stringify(c.data))"
SHAPES = """[...document.querySelectorAll('.cartesianlayer .trace path')]
    .map(path => path.getBoundingClientRect())
    .flatMap(box => box.height > 1.5 ? [box.left, box.right, box.top, box.bottom] : [0, 0, 0, 0])"""


def visit(page, url):
    page.goto(url)
    wait_for_charts(page)


def row(page, name):
    return page.get_by_role("row").filter(has=page.get_by_role("cell", name=name, exact=True))


def downloaded(page, table):
    with page.expect_download() as download:
        page.locator(f".st-key-download_{table} button").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_drag_pin_compare_and_open_a_failing_sentence(page, server):
    visit(page, server.url)
    for name, share in (("Threshold", 0.7), ("Cost of a false", 0.2)):
        before = page.evaluate(PLOTTED)
        point_at(page, name, 0)
        page.mouse.down()
        point_at(page, name, share)
        page.wait_for_function(
            f"before => {PLOTTED}.every((now, i) => now !== before[i])", arg=before
        )
        page.mouse.up()
    expect(page).to_have_url(re.compile(r"threshold=ORG:0\.[67].*cost=2\."))
    expect(page.get_by_text("Costs do not move crf")).to_be_visible()

    pin(page, "semi-ssvm")
    expect(page.get_by_role("columnheader", name="Precision on test")).to_be_visible()
    live, pinned = (row(page, n).get_by_role("cell") for n in ("semi-ssvm", "pin 1: semi-ssvm"))
    assert pinned.all_inner_texts()[1:4] == live.all_inner_texts()[1:4]

    page.get_by_role("link", name="Compare").click()
    page.get_by_text("Matched at a precision").click()
    expect(page).to_have_url(re.compile("matched=1"))
    wait_for_charts(page)
    page.get_by_role("tab", name="By type").click()
    organizations = [entry for entry in downloaded(page, "by-type") if entry["Type"] == "ORG"]
    assert [entry["Model"] for entry in organizations] == [
        "crf",
        "ssvm",
        "semi-ssvm",
        "distilled",
        "pin 1: semi-ssvm",
    ]
    assert all(float(entry["Precision"] or 100) >= 95 for entry in organizations)

    page.get_by_role("tab", name="Lengths and errors").click()
    missed = row(page, "missed").get_by_role("cell").nth(3).inner_text()
    bar = page.locator(".js-plotly-plot").nth(2).locator(".x2y2 .bars").first.locator(".point")
    bar.nth(1).click(force=True)
    expect(page.get_by_text(re.compile(rf"^{missed} mentions in \d+ sentences"))).to_be_visible()
    sentence = page.locator("article").first
    expect(sentence).to_contain_text("missed (crf)")
    expect(sentence.get_by_role("rowheader", name="pin 1: semi-ssvm").first).to_be_visible()


def test_the_selection_survives_a_page_change_a_reload_and_going_back(page, server):
    visit(page, f"{server.url}/?type=PER&model=ssvm")
    page.get_by_role("spinbutton", name="Exact other cost").fill("0.01")
    slider(page, "Threshold").fill("0.8")
    expect(page).to_have_url(re.compile(r"threshold=PER:0\.8&target=PER&other_cost=0\.01"))
    page.get_by_role("link", name="Sentences").click()
    expect(page).to_have_url(re.compile(r"/sentences\?.*threshold=PER:0\.8"))
    page.go_back()
    expect(slider(page, "Threshold for PER")).to_have_value("0.8")
    page.reload()
    expect(slider(page, "Threshold for PER")).to_have_value("0.8")
    expect(slider(page, "Cost of other errors")).to_have_attribute("aria-valuetext", "0.01")


def test_shapes_moved_in_a_drag_lie_where_a_full_redraw_puts_them(page, server):
    visit(page, f"{server.url}/?cost=2&threshold=ORG:0.5")
    page.evaluate(
        "() => { const react = Plotly.react; window.redraws = 0;"
        " Plotly.react = (...given) => (window.redraws++, react(...given)) }"
    )
    before = page.evaluate(SHAPES)
    slider(page, "Cost of a false").fill("6")
    page.wait_for_function(
        f"before => JSON.stringify({SHAPES}) !== JSON.stringify(before)", arg=before
    )
    ticks = page.locator(".ytick, .y2tick")
    moved, labels = page.evaluate(SHAPES), ticks.all_text_contents()
    assert page.evaluate("redraws") <= 1
    for chart in page.locator(".js-plotly-plot").all():
        chart.hover()
    assert page.evaluate("redraws") == 3
    assert moved == pytest.approx(page.evaluate(SHAPES), abs=1.5)
    assert labels == ticks.all_text_contents()


def test_the_last_of_many_quick_moves_is_the_one_that_holds(page, server):
    visit(page, server.url)
    point_at(page, "Cost of a false", 0)
    page.mouse.down()
    for step in range(1, 41):
        point_at(page, "Cost of a false", step / 40)
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"cost=8$"))
    expect(slider(page, "Cost of a false")).to_have_value("8")


def test_five_tabs_each_keep_their_own_selection_and_figures(tab, server):
    dev, types = splits(locations.SAMPLE_CORPUS)["dev"], ["ORG", "PER", "LOC", "ORG", "MISC"]
    pages = [tab() for _ in types]
    for page, type_ in zip(pages, types, strict=True):
        page.goto(f"{server.url}/?model=ssvm&type={type_}", wait_until="commit")
    for page in pages:
        wait_for_charts(page)
    for number, page in enumerate(pages):
        slider(page, "Cost of a false").fill(str(number + 2))
        slider(page, "Threshold").fill(f"0.{number + 3}")
    for number, (page, type_) in enumerate(zip(pages, types, strict=True)):
        settings = Settings({type_: (number + 3) / 10}, Costs(type_, number + 2))
        outcome = evaluate("ssvm", catalog.at_hand().taggers["ssvm"], dev, settings)
        found = count(outcome.findings.of_type(type_))
        figures = f"P {percent(found.precision):.2f} · R {percent(found.recall):.2f}"
        expect(page.locator(".hpner-legend")).to_have_text(f"ssvm {figures}")
        address = f"threshold={type_}:0.{number + 3}&target={type_}&cost={number + 2}$"
        expect(page).to_have_url(re.compile(address))


def test_users_text_stays_text(page, server):
    visit(page, f"{server.url}/compare?corpus=odd&model=crf&model=ssvm")
    expect(page.locator(".gtitle").first).to_have_text(f"Precision and recall: {ODD_TYPE}")
    expect(page.get_by_role("heading", name=f"As they are set: {ODD_TYPE}")).to_be_visible()
    expect(page.get_by_role("alert").or_(page.get_by_test_id("stAlert")).first).to_contain_text(
        ODD_TYPE
    )
    page.get_by_role("link", name="Sentences").click()
    expect(page.locator("article .words")).to_contain_text(
        " ".join(ODD_TOKENS), use_inner_text=True
    )
    expect(page.get_by_test_id("stMain").locator("img")).to_have_count(0)
    assert "'=1+1" in {entry["Mention"] for entry in downloaded(page, "mentions")}


def test_the_server_listens_on_loopback_only(server):
    sockets = psutil.Process(server.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_plotlys_script_is_not_sent_again_to_a_browser_that_has_this_version(server):
    def get(path, headers):
        with closing(HTTPConnection(urlsplit(server.url).netloc)) as connection:
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            return response, response.read()

    first, script = get("/hpner/plotly.js", {})
    assert script == (files("plotly") / "package_data/plotly.min.js").read_bytes()
    assert first.headers["Cache-Control"] == "no-cache"
    again, nothing = get("/hpner/plotly.js", {"If-None-Match": first.headers["ETag"]})
    assert (again.status, nothing) == (304, b"")
    _, after_an_upgrade = get("/base/path/hpner/plotly.js", {"If-None-Match": '"an older one"'})
    assert after_an_upgrade == script
