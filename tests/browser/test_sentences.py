import csv
import re

import pytest
from playwright.sync_api import expect

COUNT = re.compile(r"^[\d,]+ mentions? in \d+ sentences?")


@pytest.fixture(autouse=True)
def _small_screen(page):
    page.set_viewport_size({"width": 1280, "height": 720})


def test_words_are_matched_whole_and_marked(page, server):
    page.goto(f"{server.url}/sentences?model=crf&kind=anything&words=an")
    sentences = page.locator("article")
    expect(sentences.first).to_be_in_viewport()
    for sentence in sentences.all():
        assert {word.lower() for word in sentence.locator("mark").all_inner_texts()} == {"an"}


def test_the_pager_below_the_list_shows_the_top_of_the_next_page(page, server):
    page.goto(f"{server.url}/sentences?model=crf&kind=anything")
    turners = page.get_by_role("button", name="Next")
    expect(turners).to_have_count(2)
    turners.last.press("Enter")
    expect(page).to_have_url(re.compile("sheet=2"))
    expect(page.locator("article").first).to_be_in_viewport()
    expect(turners.first).to_be_focused()


def test_the_count_is_of_distinct_mentions(page, server):
    page.goto(f"{server.url}/sentences?model=crf&model=ssvm&kind=missed")
    shown = page.get_by_text(COUNT).inner_text()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    distinct = {(row["Sentence"], row["Mention"]) for row in rows}
    assert int(shown.split()[0]) == len(distinct) < len(rows)


def test_the_list_of_doubtful_labels_survives_a_reload_and_going_back(page, server):
    page.goto(f"{server.url}/sentences?model=crf")
    expect(page.get_by_text(COUNT)).to_be_visible()
    page.get_by_text("Rank doubtful gold labels").click()
    the_list = page.get_by_role("button", name="Download the list")
    expect(the_list).to_be_visible()
    expect(page).to_have_url(re.compile("doubts=1"))
    page.reload()
    expect(the_list).to_be_visible()
    page.get_by_role("link", name="Compare").click()
    expect(page).to_have_url(re.compile("/compare"))
    page.go_back()
    expect(the_list).to_be_visible()
