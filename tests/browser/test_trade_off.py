import json
import re

import pytest
from playwright.sync_api import expect

from hpner.decoding.costs import Costs
from hpner.evaluation.measures.counts import count, percent
from hpner.models import catalog
from hpner.models.settings import Settings
from hpner.system import locations
from tests.browser.driver import PATIENCE_MS, point_at, slider, wait_for_charts
from tests.evaluating import evaluate, splits

RECORD_FRAMES = """name => {
    const box = document.querySelector(`[aria-label="${name}"]`);
    window.drawn = [];
    document.querySelector(".js-plotly-plot").on("plotly_afterplot", () =>
        drawn.push([Number(box.value), document.querySelector(".hpner-legend").textContent]));
}"""


def visit(page, url):
    page.goto(url)
    wait_for_charts(page)


def true_legend(settings):
    dev = splits(locations.SAMPLE_CORPUS)["dev"]
    outcome = evaluate("ssvm", catalog.at_hand().taggers["ssvm"], dev, settings)
    found = count(outcome.findings.of_type("ORG"))
    return f"ssvm P {percent(found.precision):.2f} · R {percent(found.recall):.2f}"


def test_a_share_typed_as_the_precision_is_a_percentage_and_a_stray_number_is_refused(page, server):
    visit(page, f"{server.url}/?model=crf&precision=90")
    box = page.get_by_role("spinbutton", name="Exact percentage")
    box.fill("0.975")
    box.press("Enter")
    expect(page.locator(".hpner-answer")).to_contain_text("97.5% precision")
    expect(box).to_have_value("97.5")
    box.fill("9.5")
    box.press("Enter")
    expect(page.get_by_text("9.5 was not used. Give 50 to 100.")).to_be_visible()
    expect(slider(page, "Precision wanted")).to_have_value("97.5")

    box.fill("0.8")  # and no Enter
    page.get_by_role("button", name="Export a tagger at this precision").click()
    expect(page).to_have_url(re.compile(r"/export\?.*precision=80"))


def test_a_marker_that_a_zoom_left_out_shows_when_it_moves_into_view(page, server):
    visit(page, f"{server.url}/?model=crf&threshold=ORG:0.01")
    chart = page.locator(".js-plotly-plot").first
    marker = chart.locator("path.point")
    area, place = chart.locator(".nsewdrag").bounding_box(), marker.bounding_box()
    page.mouse.move(area["x"] + 2, area["y"] + 2)
    page.mouse.down()
    page.mouse.move(place["x"] - 3, area["y"] + area["height"] - 2, steps=4)
    page.mouse.up()
    expect(marker).to_be_hidden()
    slider(page, "Threshold").fill("0.6")
    expect(page).to_have_url(re.compile(r"ORG:0\.6"))
    expect(marker).to_be_visible()


def test_the_sliders_and_the_charts_fit_a_small_screen(page, server):
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(page, server.url)
    for each in [*page.get_by_role("slider").all(), *page.locator(".js-plotly-plot").all()]:
        expect(each).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("has_socket", [True, False], ids=["socket", "no socket"])
def test_every_frame_of_a_quick_drag_is_true_at_the_value_in_its_box(page, server, has_socket):
    if not has_socket:  # as behind a proxy that passes only streamlit's own
        page.route_web_socket("**/hpner/frames", lambda socket: socket.close())
    visit(page, f"{server.url}/?model=ssvm&threshold=ORG:0.5")
    page.evaluate(RECORD_FRAMES, "Exact target cost")
    point_at(page, "Cost of a false", 0)
    page.mouse.down()
    for step in [*range(1, 15), *range(14, 4, -1), 20]:
        point_at(page, "Cost of a false", step / 20)
    page.wait_for_function("drawn.at(-1)?.[0] === 8")
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"cost=8"))
    for cost, legend in {tuple(frame) for frame in page.evaluate("drawn")}:
        assert legend == true_legend(Settings({"ORG": 0.5}, Costs("ORG", cost))), cost


def test_the_main_sliders_frames_are_sent_ahead_and_a_drag_then_asks_for_none(page, server):
    sent, received = [], []

    def listen(socket):
        if socket.url.endswith("/hpner/frames"):
            socket.on("framesent", lambda text: sent.append(json.loads(text)))
            socket.on("framereceived", lambda text: received.append(text != "null"))

    def fetched():
        return [request["moves"] for request, is_in in zip(sent, received, strict=False) if is_in]

    page.on("websocket", listen)
    visit(page, f"{server.url}/?model=ssvm&cost=3")
    for waits in range(PATIENCE_MS // 200):
        if {"cost": 8} in fetched():
            break
        if waits % 100 == 99:  # a sign of the user, without which a slow machine would stop
            slider(page, "Threshold").dispatch_event("pointerenter")
        page.wait_for_timeout(200)
    assert {"threshold": 0.995} in fetched()
    point_at(page, "Cost of a false", 0.503)
    page.mouse.down()
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"cost=4\.5(&|$)"))
    expected = true_legend(Settings(costs=Costs("ORG", 4.5)))
    expect(page.locator(".hpner-legend")).to_have_text(expected)
    assert all(request["is_ahead"] for request in sent)
