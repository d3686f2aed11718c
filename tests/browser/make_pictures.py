"""Takes the pictures of docs/walk.md. Run it in the walk's folder, after the walk's third step."""

from pathlib import Path

from tests.browser import driver
from tests.test_docs import DOCS

VIEW = "corpus=labelled&type=ORG&model=mine&model=distilled&model=crf&precision=90"


def take(page, name):
    driver.settle(page)
    page.mouse.move(0, 0)
    page.screenshot(path=DOCS / "pictures" / f"{name}.png")


with driver.serve(Path.cwd(), {}) as server, driver.chromium() as browser:
    page = browser.new_page(viewport={"width": 1280, "height": 840})
    page.set_default_timeout(driver.PATIENCE_MS)

    driver.open_page(page, server, "data")
    page.get_by_role("textbox", name="Or a path on this machine").fill("labelled")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Add this corpus").wait_for()
    take(page, "data")
    page.get_by_role("button", name="Add this corpus").click()
    page.get_by_role("heading", name="In labelled").wait_for()

    driver.open_page(page, server, "trade_off", VIEW)
    page.get_by_role("row", name="distilled").wait_for()
    driver.wait_for_charts(page)
    take(page, "trade-off")

    page.locator(".hpner-charts .bars").last.locator(".point").first.click(force=True)
    page.wait_for_url("**/sentences?*")
    driver.wait_for_page(page)
    take(page, "sentences")
