import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import settle
from tests.wheels import imported


def test_export_builds_the_wheel_of_the_tagger_that_it_shows(page, server, tmp_path):
    page.goto(f"{server.url}/export?corpus=sample&model=crf&type=PER&precision=80")
    promise = page.get_by_text(re.compile("PER: at least 80%"))
    threshold = float(re.search(r"threshold ([\d.]+\d)", promise.inner_text())[1])
    page.get_by_role("button", name="Build a Python package").click()
    name = page.get_by_label("Name to import it by")
    name.fill("numpy")
    name.press("Enter")
    expect(page.get_by_text("Try my_numpy")).to_be_visible()

    name.fill("people")
    name.press("Enter")
    settle(page)
    page.get_by_role("button", name="Build the wheel").press("Enter")
    expect(page.get_by_text("Building it")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the wheel").click()
    expect(page.get_by_text(re.compile("Checked against its model .* sample test"))).to_be_visible()
    assert "package=people" in page.url

    wheel = tmp_path / download.value.suggested_filename
    download.value.save_as(wheel)
    tagger = imported(wheel, tmp_path).load()
    assert tagger.settings.thresholds["PER"] == pytest.approx(threshold)
    rows = tagger.mentions(["Anna Berg flew to Oslo."])
    assert rows[["text", "promised"]].to_numpy().tolist() == [["Anna Berg", True], ["Oslo", False]]

    name.fill("others")
    name.press("Enter")
    expect(page.get_by_role("button", name="Download the wheel")).to_have_count(0)
