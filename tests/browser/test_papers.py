import re
import shutil

import pandas as pd
from playwright.sync_api import expect

from hpner.system import locations


def test_own_results_are_judged_kept_in_the_address_and_removed_after_asking(
    page, server, server_folder
):
    folder = server_folder / "hpner-workspace/papers/mine"
    folder.mkdir(parents=True)
    shutil.copy(locations.SHIPPED_RESULTS / "conll2003.json", folder / "results.json")
    page.set_viewport_size({"width": 1280, "height": 720})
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
