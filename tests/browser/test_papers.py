import re
import shutil

import pandas as pd
from playwright.sync_api import expect

from hpner.system import locations
from tests.browser import driver


def test_own_results_are_judged_kept_in_the_address_and_removed_after_asking(browser, tmp_path):
    folder = tmp_path / "hpner-workspace/papers/mine"
    folder.mkdir(parents=True)
    shutil.copy(locations.SHIPPED_RESULTS / "conll2003.json", folder / "results.json")
    with driver.serve(tmp_path, {}) as server:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(driver.PATIENCE_MS)
        page.goto(f"{server.url}/papers?results=mine")
        expect(page.get_by_text("main claim was not confirmed")).to_be_in_viewport(ratio=1)
        expect(page.locator(".js-plotly-plot").last).to_be_in_viewport(ratio=1)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download CSV").first.click()
        table = pd.read_csv(download.value.path())
        assert (table["Ours, low"] < table["Ours, high"]).all()

        tab = page.get_by_role("tab", name="Every fine-tune")
        tab.click()
        expect(page).to_have_url(re.compile("fine-tune"))
        page.reload()
        expect(tab).to_have_attribute("aria-selected", "true")

        page.get_by_role("button", name="Remove results").press("Enter")
        expect(page.get_by_text("It cannot be undone")).to_be_visible()
        assert folder.exists()
        page.get_by_role("button", name="Delete mine for good").press("Enter")
        expect(page).not_to_have_url(re.compile("mine"))
        assert not folder.exists()
        page.close()
