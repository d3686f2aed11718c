import csv
import re
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

import hpner
from hpner.system import locations
from hpner.workspace import reviews
from tests.browser import driver
from tests.reviewing import by_gold, started, texts, write_texts

AUDITS = Path(__file__).parents[1] / "store/examples/1/audits"


def small(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    return page


def serve(tmp_path, port=0):
    return driver.serve(tmp_path, {"HPNER_HOME": str(locations.home())}, port=port)


def tab_to(page, target):
    target.wait_for()
    for _ in range(60):
        if target.evaluate("target => target === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail("the Tab key does not reach it")


def at_mention(page, number):
    expect(page.locator(".hpner-marking header b")).to_contain_text(f"Mention {number} of")


def all_saved(page):
    expect(page.locator(".hpner-marking")).to_have_attribute("data-unsaved", "0")


def downloaded(page, label):
    tab_to(page, page.get_by_role("button", name=label))
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    return download.value.path()


def test_a_precision_is_verified_by_keyboard_through_a_reload_and_a_restart(tab, tmp_path):
    folder, page = write_texts(tmp_path / "news"), small(tab())

    def mark(places):
        for place in places:
            at_mention(page, place + 1)
            page.keyboard.press("y" if truth[place] else "n")

    with serve(tmp_path) as server:
        page.goto(f"{server.url}/review?review_model=crf&review_type=LOC")
        driver.settle(page)
        for label, typed in {"Precision (%)": 80, "Marks": 60, "Or a folder": folder}.items():
            tab_to(page, page.locator(f'input[aria-label^="{label}"]'))
            page.keyboard.press("Control+A")
            page.keyboard.type(str(typed))
        tab_to(page, page.get_by_role("button", name="start the review"))
        page.keyboard.press("Enter")
        at_mention(page, 1)
        expect(
            page.get_by_text(re.compile("LOC: 60 marks among .* can show at best"))
        ).to_be_visible()
        expect(page.get_by_role("button", name="Wrong")).to_be_in_viewport(ratio=1)
        items = reviews.read("crf-on-news").items
        truth = [by_gold(item) for item in items]
        expect(page.locator(".hpner-marking mark")).to_have_text(f"{items[0].mention} LOC")

        for _ in range(5):  # each after the first is a repeat of a held key
            page.keyboard.down("n" if truth[0] else "y")
        page.keyboard.up("n" if truth[0] else "y")
        at_mention(page, 2)
        tab_to(page, page.get_by_role("button", name="All reviews"))
        page.keyboard.press("u")
        mark(range(20))
        page.reload()
        mark(range(20, 30))
    mark(range(30, 35))
    expect(page.locator(".hpner-marking")).to_contain_text("Not saved yet")

    with serve(tmp_path, int(server.url.rpartition(":")[2])):
        all_saved(page)
        mark(range(35, 60))
        expect(page.get_by_text("LOC: at least 80% precision")).to_be_visible()
        assert list(reviews.read("crf-on-news").marks) == truth
        zipfile.ZipFile(downloaded(page, "Download the tagger")).extractall(tmp_path)
        kept = pd.read_csv(downloaded(page, "Download the kept mentions")).drop(columns="mark")
    tagger = hpner.load(tmp_path / "crf-verified")
    given = tagger.mentions({str(folder / name): text for name, text in texts().items()})
    pd.testing.assert_frame_equal(kept, given, check_dtype=False)
    assert kept.promised.any()


def test_two_tabs_and_a_sheet_finish_one_review_and_an_audit_goes_on(
    tab, server, server_folder, monkeypatch
):
    monkeypatch.setenv("HPNER_HOME", str(server_folder / "hpner-workspace"))
    name = started()
    shutil.copytree(AUDITS, locations.home() / "audits")
    first, second = small(tab()), small(tab())
    for page in (first, second):
        page.goto(f"{server.url}/review?review={name}&review_sheet=1")
        at_mention(page, 1)
        driver.settle(page)
    first.keyboard.type("yyy")
    all_saved(first)
    second.keyboard.press("n")
    expect(second.get_by_text("Mention 1 was just marked otherwise")).to_be_visible()
    at_mention(second, 4)
    second.get_by_role("button", name="Wrong").dblclick()
    all_saved(second)
    assert reviews.read(name).marks[:5] == (True, True, True, False, None)

    sheet = Path(downloaded(first, "Download the sheet")).read_text("utf-8-sig")
    assert len(list(csv.reader(sheet.splitlines()))) == 1 + 16
    driver.upload(first, {"half.csv": sheet.replace(',"",', ',"y",', 8).encode()})
    expect(first.get_by_text(re.compile("No mark was taken.*half.csv:10"))).to_be_visible()
    driver.upload(first, {"whole.csv": sheet.replace(',"",', ',"y",').encode()})
    expect(first.get_by_role("button", name="Download the tagger")).to_be_visible()
    assert reviews.read(name).marks.count(True) == 19

    second.goto(f"{server.url}/export?audit=theirs-on-notes")
    at_mention(second, 2)
    second.keyboard.type("yy")
    expect(second.get_by_text(re.compile("2 of 3 are right.*precision is from"))).to_be_visible()
