"""What Export hands over is what the user chose."""

import json
import re
import shutil
import zipfile

import pandas as pd
from playwright.sync_api import expect

import hpner
from hpner.system import locations
from tests.browser import driver

MENTIONS = re.compile(r"Download \d+ mentions")
TEXT = "Peter Smith left Oslo.\r\nThen Maria Garcia visited Germany with Microsoft."


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return download.value.path()


def downloaded_point(page):
    with zipfile.ZipFile(downloaded(page, "Download the tagger")) as archive:
        [name] = [name for name in archive.namelist() if name.endswith("point.json")]
        return json.loads(archive.read(name))


def box(page, label):
    return page.get_by_role("spinbutton", name=label, exact=True)


def test_a_first_visit_ends_in_a_tagger_without_scrolling(page, server):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"{server.url}/export?corpus=sample")
    expect(page.get_by_text(re.compile("ORG: at least"))).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Download the tagger")).to_be_in_viewport(ratio=1)
    promise = downloaded_point(page)["promises"]["ORG"]
    assert promise["promised"]
    expect(box(page, "Precision (%)")).to_have_value(f"{100 * promise['wanted']:g}")


def test_a_precision_that_is_typed_without_enter_is_the_one_downloaded(page, server):
    page.goto(f"{server.url}/export?corpus=sample&model=crf&type=PER&precision=80")
    expect(page.get_by_text(re.compile("PER: at least 80%"))).to_be_visible()
    box(page, "Precision (%)").fill("70")
    assert downloaded_point(page)["promises"]["PER"]["wanted"] == 0.7
    box(page, "Confidence (%)").fill("75")
    assert downloaded_point(page)["confidence"] == 0.75


def test_every_choice_survives_a_reload(page, server):
    page.goto(f"{server.url}/export?corpus=sample&model=crf&promise=PER&promise=LOC&precision=60")
    box(page, "Confidence (%)").fill("80")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("confidence=80"))
    page.get_by_text("Promise it for names that training never held").click()
    expect(page.get_by_text(re.compile("PER: at least 60% precision on names"))).to_be_visible()
    box(page, "Precision on PER (%)").fill("65")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("PER:65"))
    page.reload()
    expect(box(page, "Precision on PER (%)")).to_have_value("65")
    point = downloaded_point(page)
    wanted = {type_: promise["wanted"] for type_, promise in point["promises"].items()}
    assert (wanted, point["confidence"]) == ({"PER": 0.65, "LOC": 0.6}, 0.8)
    assert point["on"] == "new-names"


def test_a_types_own_precision_is_in_sight_while_it_is_in_force(page, server):
    page.goto(f"{server.url}/export?corpus=sample&model=crf&promise=PER&promise=LOC&precision=99")
    page.get_by_role("button", name=re.compile("Ask for .* on PER")).click()
    expect(page.get_by_text(re.compile("PER: at least"))).to_be_visible()
    expect(box(page, "Precision on PER (%)")).to_have_value(re.compile(r"\d+"))
    expect(box(page, "Precision on PER (%)")).to_be_visible()


def test_a_model_that_takes_no_costs_gets_advice_that_it_can_follow(page, server):
    page.goto(f"{server.url}/export?corpus=sample&model=crf&type=ORG&precision=100")
    expect(page.get_by_text(re.compile("cannot be promised"))).not_to_contain_text("costs")
    page.get_by_role("button", name="Train a better model").click()
    expect(page).to_have_url(re.compile("/train"))


def test_with_no_dev_split_the_best_model_opens(page, server, server_folder):
    corpus = server_folder / "hpner-workspace/corpora/lone"
    corpus.mkdir(parents=True)
    shutil.copy(locations.SAMPLE_CORPUS / "test.conll", corpus)
    page.goto(f"{server.url}/export?corpus=lone&model=crf&model=distilled&precision=90")
    expect(page.get_by_role("combobox", name="Model or pin")).to_have_value("distilled")


def test_pasted_text_downloads_and_says_which_mentions_are_promised(page, server):
    page.goto(f"{server.url}/export?corpus=sample&model=crf&type=PER&precision=70")
    page.get_by_label("Your text").fill("Peter Smith left Oslo.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("mark.unpromised")).to_have_text([re.compile("Oslo")])
    expect(page.locator("mark:not(.unpromised)")).to_have_text([re.compile("Peter Smith")])
    page.get_by_label("Your text").fill("Peter Smith left Germany.")
    found = pd.read_csv(downloaded(page, MENTIONS))[["text", "promised"]]
    assert found.to_numpy().tolist() == [["Peter Smith", True], ["Germany", False]]
    assert "Peter" not in page.url


def test_uploads_keep_their_names_and_give_the_downloaded_taggers_mentions(page, server, tmp_path):
    page.goto(f"{server.url}/export?corpus=sample&model=crf&type=PER&precision=70")
    odd = "Q3 (final) & *more*!.txt"
    sent = [(odd, TEXT), (odd, "Oslo is cold."), ("=1+1.txt", TEXT)]
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in sent]
    )
    zipfile.ZipFile(downloaded(page, "Download the tagger")).extractall(tmp_path)
    texts = {odd: TEXT, f"{odd} (2)": "Oslo is cold.", "'=1+1.txt": TEXT}
    expected = hpner.load(tmp_path / "crf-tagger").mentions(texts)
    found = pd.read_csv(downloaded(page, f"Download {len(expected)} mentions"))
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, atol=1e-4)
    assert set(found["promised"]) == {True, False}


def test_a_download_that_cannot_be_made_says_why_and_gives_nothing_else(
    page, server, server_folder
):
    model = server_folder / "hpner-workspace/models/mine"
    model.mkdir(parents=True)
    hpner.load("crf").model.save(model)
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    page.goto(f"{server.url}/export?corpus=sample&model=mine&type=PER&precision=70")
    button = page.get_by_role("button", name="Download the tagger")
    downloaded_point(page)
    downloads.clear()

    (server_folder / "scratch").rename(server_folder / "gone")
    button.click()
    expect(page.get_by_role("alert").filter(has_text="could not be made")).to_be_visible()
    (server_folder / "gone").rename(server_folder / "scratch")

    driver.settle(page)
    shutil.rmtree(model)
    button.click()
    expect(page.get_by_text("There is no model 'mine' here")).to_be_visible()
    driver.settle(page)
    assert not downloads
