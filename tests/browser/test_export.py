import re
import zipfile

import pandas as pd
from playwright.sync_api import expect

import hpner
from hpner.system import locations
from tests.browser.driver import wait_for_charts

MENTIONS = re.compile(r"Download \d+ mentions")


def test_from_a_wanted_precision_to_a_tagger_and_its_mentions(page, server, tmp_path):
    page.goto(f"{server.url}/?corpus=sample&model=crf&type=PER&precision=99.9")
    expect(page.get_by_role("columnheader", name="Promised, about")).to_be_visible()
    expect(page.get_by_text("this much test text cannot promise that")).to_be_visible()
    page.get_by_role("button", name="Export a tagger at this precision").click()
    expect(page.get_by_text("99.9% precision cannot be promised")).to_be_visible()
    page.get_by_role("button", name=re.compile("Ask for")).click()
    expect(page.get_by_text(re.compile("PER: at least"))).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the tagger").click()
    zipfile.ZipFile(download.value.path()).extractall(tmp_path)
    assert hpner.load(tmp_path / "crf-tagger").point.promises["PER"].promised

    page.get_by_label("Your text").fill("Rain fell in <b>Oslo</b> and Bergen &lt;i&gt; on Monday.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".hpner-preview").first).to_contain_text(
        re.compile(r"in Oslo LOC \S+ and Bergen LOC \S+ < i >")
    )
    dev = hpner.read(locations.SAMPLE_CORPUS / "dev.conll")
    text = "\n".join(" ".join(sentence.tokens) for sentence in dev).encode()
    page.locator("input[type=file]").set_input_files(
        {"name": "notes.txt", "mimeType": "text/plain", "buffer": text}
    )
    with page.expect_download() as download:
        page.locator(".st-key-download_tagged").get_by_role("button", name=MENTIONS).click()
    found = pd.read_csv(download.value.path())[["start", "end", "type"]].to_numpy().tolist()
    [record] = hpner.load(tmp_path / "crf-tagger").tag(text.decode())
    assert found == [[span["start"], span["end"], span["label"]] for span in record["spans"]]

    for name, there in {"Train": "Start training", "Export": MENTIONS}.items():
        page.get_by_role("link", name=name).click()
        expect(page.get_by_role("button", name=there).last).to_be_visible()
    expect(page.get_by_text("Your last upload: notes.txt")).to_be_visible()
    expect(page.get_by_label("Your text")).to_have_value(re.compile("Rain fell"))

    page.get_by_role("button", name="Verify it on your own text").click()
    expect(page).to_have_url(re.compile("/review"))
    expect(page.get_by_text("notes.txt")).to_be_visible()


def test_a_report_draws_its_charts_with_no_network(page, server, browser, tmp_path):
    page.goto(f"{server.url}/compare?corpus=odd&model=crf&model=ssvm")
    wait_for_charts(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as an HTML report").click()
    download.value.save_as(tmp_path / "report.html")
    context = browser.new_context(offline=True)
    report = context.new_page()
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.locator(".js-plotly-plot")).to_have_count(5)
    expect(report.get_by_role("heading", level=1)).to_contain_text("<b>**T**")
    expect(report.get_by_role("heading", name="Is the difference real?")).to_be_visible()
    context.close()
