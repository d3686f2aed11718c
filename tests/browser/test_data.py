import re

from playwright.sync_api import expect

from tests.browser.driver import slider, upload, wait_for_charts
from tests.classifiers import save_classifier
from tests.examples import TINY_CORPUS

GOLD = TINY_CORPUS.replace("PER", "person")


def test_upload_a_corpus_and_two_systems_then_add_a_model_and_drag_it(page, server, tmp_path):
    page.goto(f"{server.url}/data")
    upload(page, {"gold.conll": GOLD.replace("left", "quittée").encode("latin-1")})
    expect(page.get_by_text(re.compile(r"^\s*gold.conll:8:\s*not valid UTF-8"))).to_be_visible()
    page.get_by_role("textbox", name="Encoding of gold.conll").fill("latin-1")
    page.keyboard.press("Enter")
    expect(page.locator(".hpner-preview").first).to_contain_text("quittée")
    page.get_by_role("button", name="Add this corpus").click()
    expect(page.get_by_role("heading", name="In gold")).to_be_visible()

    page.get_by_text("Add predictions", exact=True).click()
    expect(page.get_by_text("Files of predictions")).to_be_visible()
    scored = re.sub("(?<=.)\n", " 0.8\n", GOLD)
    upload(page, {"plain.txt": GOLD.replace("I-FIRM", "O").encode(), "scored.txt": scored.encode()})
    expect(page.get_by_text("with no scores; precision 75.00, recall 75.00")).to_be_visible()
    expect(page.get_by_text("with scores; precision 100.00")).to_be_visible()
    expect(page.get_by_text("tokens spelt differently in the predictions: 15")).to_have_count(2)
    page.get_by_role("button", name="Add these predictions").click()
    page.get_by_role("link", name="Open Compare").click()
    expect(page.locator(".hpner-legend").first).to_contain_text(re.compile("plain.*scored"))

    page.get_by_role("link", name="Data", exact=True).click()
    page.get_by_text("Add a Hugging Face model", exact=True).click()
    page.get_by_label("Name on the hub").fill(str(save_classifier(tmp_path / "tiny-bert")))
    page.keyboard.press("Enter")
    expect(page.get_by_role("combobox", name="PER becomes")).to_be_visible()
    page.get_by_role("button", name="Add this model").click()
    page.get_by_role("link", name="Open Trade-off").click()
    wait_for_charts(page)
    page.goto(f"{page.url}&type=person")  # a new session, which has only what is on disk
    legend = page.locator(".hpner-legend")
    expect(legend).to_contain_text(re.compile(r"plain P 100.*scored P 100.*tiny-bert P \d"))
    slider(page, "Threshold").fill("1")
    expect(legend).to_contain_text(re.compile("plain P 100.*scored P –.*tiny-bert P –"))
