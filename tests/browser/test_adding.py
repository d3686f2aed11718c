"""Adding corpora and predictions as they really come."""

import re

from playwright.sync_api import expect

from tests.archives import zipped
from tests.browser.driver import upload
from tests.browser.repeats import Repeater
from tests.examples import TINY_CORPUS

NO_FLAG_OR_FOLDER = re.compile("--[a-z]|hpner-upload")


def brat(word, encoding):
    files = {"docs/a.txt": f"{word} is far.", "docs/a.ann": f"T1\tLOC 0 {len(word)}\t{word}"}
    return zipped({name: text.encode(encoding) for name, text in files.items()})


def type_into(page, label, text):
    page.get_by_role("textbox", name=label).fill(text)
    page.keyboard.press("Enter")


def test_brat_splits_in_two_encodings_and_a_folder_of_predictions(page, server, tmp_path):
    page.goto(f"{server.url}/data")
    upload(page, {"far-dev.zip": brat("Malmö", "cp1252"), "far-test.zip": brat("Омск", "cp1251")})
    expect(page.get_by_role("alert")).to_contain_text(
        re.compile("far-dev.zip/docs/a.ann:1.*Encoding")
    )
    type_into(page, "Encoding of far-dev.zip", "cp1252")
    expect(page.get_by_role("alert")).to_contain_text("far-test.zip/docs/a.ann:1")
    type_into(page, "Encoding of far-test.zip", "cp1251")
    expect(page.locator(".hpner-preview").nth(1)).to_contain_text("Омск")
    page.get_by_role("button", name="Add this corpus").click()
    expect(page.get_by_role("heading", name="In far")).to_be_visible()
    expect(page.locator(".hpner-preview")).to_contain_text(["Malmö", "Омск"])

    page.get_by_text("Add predictions", exact=True).click()
    expect(page.get_by_text("Files of predictions")).to_be_visible()
    page.get_by_text("Upload whole folders").click()
    (runs := tmp_path / "runs").mkdir()
    (runs / "right.txt").write_text("Омск B-LOC\nis O\nfar O\n. O\n", "utf-8")
    (runs / "wrong.txt").write_text("Омск O\nis O\nfar B-LOC\n. O\n", "utf-8")
    (runs / "notes.txt").write_text("Run on Monday\n")
    page.locator("input[webkitdirectory]").set_input_files(runs)
    expect(page.get_by_text("First mend or leave out 1 file")).to_be_visible()
    card = page.get_by_test_id("stHorizontalBlock").filter(has_text="runs/notes.txt")
    card.get_by_text("Leave out").click()
    expect(page.get_by_text("First mend")).to_have_count(0)
    assert "notes" not in page.url
    page.get_by_role("button", name="Add these predictions").click()
    expect(page.get_by_text(re.compile("Added (right, wrong|wrong, right)"))).to_be_visible()


def test_a_message_names_a_control_and_the_form_survives_a_reload(page, server, tmp_path):
    (file := tmp_path / "both.conll").write_text("Oslo B-LOC B-ORG\n")
    page.goto(f"{server.url}/data")
    upload(page, {"Zoë's (1).conll": file.read_bytes()})
    alert = page.get_by_role("alert")
    expect(alert).to_contain_text(re.compile(r"Zoë's\s+\(1\).conll.*Tag column"))
    expect(alert).not_to_contain_text(NO_FLAG_OR_FOLDER)

    page.reload()
    type_into(page, "Or a path", str(file))
    page.get_by_text("Reading options", exact=True).click()
    page.get_by_label("Tag column").fill("3")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("tag_column=3"))
    page.reload()
    expect(page.locator(".hpner-preview").first).to_contain_text(re.compile("Oslo.*ORG"))


def test_the_chosen_form_is_in_the_address(page, server):
    page.goto(f"{server.url}/data")
    page.get_by_text("Add predictions", exact=True).click()
    expect(page).to_have_url(re.compile("predictions"))
    page.reload()
    expect(page.get_by_text("Files of predictions")).to_be_visible()


def test_a_click_that_reaches_the_server_twice_adds_one_corpus_and_one_copy(page, server):
    repeater = Repeater(page)
    page.goto(f"{server.url}/data")
    upload(page, {"twice.conll": TINY_CORPUS.encode() * 100})
    repeater.click(page.get_by_role("button", name="Add this corpus"), and_after=True)
    expect(page.get_by_role("heading")).to_have_text("In twice")
    page.get_by_text("Rename types", exact=True).click()
    repeater.click(page.get_by_role("button", name="Add this copy"))

    page.get_by_role("button", name="Remove").click()
    page.get_by_role("combobox", name="From the workspace").click()
    made = page.get_by_role("option").filter(has_text="twice")
    expect(made).to_have_text(["twice (corpus)", "crf-twice (model)"])
