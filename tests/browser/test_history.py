import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser import driver
from tests.browser.driver import scrolled, settle, wait_for_charts


def visit(page, url):
    page.goto(url)
    wait_for_charts(page)
    settle(page)


def entries(page):
    return page.evaluate("history.length")


def test_back_and_forward_bring_back_the_view_with_its_tab_and_scrolling(page, server):
    visit(page, f"{server.url}/compare?model=crf&model=ssvm&model=semi-ssvm")
    tab = page.get_by_role("tab", name="Lengths and errors")
    tab.click()
    settle(page)
    confusions = page.locator(".js-plotly-plot").nth(3)
    confusions.evaluate("chart => chart.scrollIntoView({block: 'center'})")
    verdict = page.locator(".hpner-answer").inner_text()
    address, top, before = page.url, scrolled(page), entries(page)
    assert top > 0

    bars = confusions.locator(".bars .point")
    types = confusions.evaluate("chart => chart.data[0].customdata.map(bar => bar.type)")
    bars.nth(next(n for n, type_ in enumerate(types) if type_ != "ORG")).click(force=True)
    page.locator("article").first.wait_for()
    settle(page)
    listed, list_address = page.locator("article").all_inner_texts(), page.url
    assert "type=ORG" not in urlsplit(list_address).query.split("&")
    assert (entries(page), scrolled(page)) == (before + 1, 0)

    page.go_back()
    expect(page.locator(".hpner-answer")).to_have_text(verdict, use_inner_text=True)
    expect(tab).to_have_attribute("aria-selected", "true")
    settle(page)
    assert (page.url, scrolled(page)) == (address, top)

    page.go_forward()
    expect(page.locator("article")).to_have_text(listed, use_inner_text=True)
    assert page.url == list_address


def test_going_back_to_a_list_that_the_verdict_opened_shows_that_list(page, server):
    visit(page, f"{server.url}/compare?model=crf&model=ssvm&model=semi-ssvm")
    verdict = page.locator(".hpner-answer").inner_text()
    page.get_by_role("button", name=re.compile(r"Read the \d+ missed")).click()
    page.locator("article").first.wait_for()
    settle(page)
    listed = page.locator("article").all_inner_texts()

    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".hpner-answer")).to_have_text(verdict, use_inner_text=True)
    page.go_back()
    expect(page.locator("article")).to_have_text(listed, use_inner_text=True)

    page.reload()
    settle(page)
    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".hpner-answer")).to_have_text(verdict, use_inner_text=True)
    expect(page).not_to_have_url(re.compile("matched|hide"))


def test_a_drag_is_kept_when_back_follows_it_at_once(page, server):
    visit(page, f"{server.url}/compare?model=crf&model=ssvm")
    page.get_by_role("link", name="Trade-off").click()
    driver.slider(page, "Threshold").wait_for()
    settle(page)
    driver.point_at(page, "Threshold", 0.5)
    page.mouse.down()
    expect(page.get_by_role("spinbutton", name="Lowest score kept")).not_to_have_value("0")
    dragged = driver.slider(page, "Threshold").input_value()
    page.evaluate("addEventListener('change', () => history.back())")
    page.mouse.up()
    page.get_by_role("button", name="Save as an HTML report").wait_for()
    page.go_forward()
    expect(driver.slider(page, "Threshold")).to_have_value(dragged)


def test_a_new_server_opens_a_link_to_any_page_and_a_tab_keeps_its_view_over_a_restart(
    tab, tmp_path
):
    page = tab()
    with driver.serve(tmp_path, {}) as server:
        visit(page, f"{server.url}/compare?model=crf&model=ssvm&type=LOC")
        expect(page).to_have_url(re.compile(r"/compare\?.*type=LOC"))
        page.get_by_role("link", name="Trade-off").click()
        driver.slider(page, "Threshold").wait_for()
        page.get_by_role("link", name="Compare").click()
        page.get_by_text("Matched at a precision").click()
        expect(page).to_have_url(re.compile("matched=1"))
        settle(page)
        address, verdict = page.url, page.locator(".hpner-answer").inner_text()
    expect(page.get_by_role("combobox", name="Split")).to_be_disabled()

    with driver.serve(tmp_path, {}, port=urlsplit(address).port):
        expect(page.get_by_role("combobox", name="Split")).to_be_enabled()
        settle(page)
        assert (page.url, page.locator(".hpner-answer").inner_text()) == (address, verdict)
        page.get_by_role("link", name="Sentences").click()
        page.locator("article").first.wait_for()
        expect(page).to_have_url(re.compile(r"/sentences\?.*type=LOC.*matched=1"))
