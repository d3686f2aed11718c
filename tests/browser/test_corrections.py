import csv
import re
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

import hpner
from hpner.networks.storage.card import read_card
from hpner.text.sentences import fingerprint
from tests.browser import driver

SENTENCE = "Ada B-PER\nVarga I-PER\nflew O\nto O\nParis {}\non O\nday{} O\n\n"
MISTYPED, DROPPED = {1: "B-PER"}, {2: "O"}
TRAIN = "".join(SENTENCE.format(MISTYPED.get(n, "B-LOC"), n) for n in range(40))
DEV = "".join(SENTENCE.format((MISTYPED | DROPPED).get(n, "B-LOC"), 50 + n) for n in range(10))


@pytest.fixture(scope="module")
def folder(server, server_folder):
    """The server's folder, with a corpus and a model that was trained on it."""
    corpus = server_folder / "corpora/trips"
    corpus.mkdir()
    for name, text in {"train": TRAIN, "dev": DEV, "test": DEV}.items():
        (corpus / name).write_text(text)
    out = server_folder / "hpner-workspace/models/old"
    hpner.train(corpus, model="feature-crf", epochs=3, seed=7, out=out)
    return server_folder


@pytest.fixture
def address(folder, server):
    shutil.rmtree(folder / "hpner-workspace/corrections", ignore_errors=True)
    return f"{server.url}/sentences?corpus=trips&model=old&type=LOC"


def button(page, name):
    return page.get_by_role("button", name=name)


def wait_for_editor(page):
    """The cards can be drawn before the script that listens to them has loaded."""
    page.wait_for_function("Boolean(window.hpnerCorrections?.report)")
    driver.settle(page)


def downloaded(page, label):
    with page.expect_download() as download:
        button(page, label).first.click()
    return download.value.path()


def test_a_label_is_corrected_with_no_decoding_undone_and_trained_on(page, address, folder):
    page.goto(address)
    expect(page.get_by_text("2 mentions in 2 sentences")).to_be_visible()
    wait_for_editor(page)
    decoded = folder / "hpner-workspace/cache"
    shutil.rmtree(decoded)  # any new decoding would be stored here

    button(page, "Accept Paris LOC").first.click()
    page.get_by_role("dialog").get_by_role("button", name="Accept").click()
    expect(page.get_by_text("1 mention in 1 sentence")).to_be_visible()
    expect(page.get_by_text("These figures use corrections of the gold: 1 in dev")).to_be_visible()
    with downloaded(page, "Download CSV").open(encoding="utf-8-sig") as file:
        [row] = csv.DictReader(file)
    assert row["Gold labels"] == "corrected (1 in dev and none in test)"
    page.get_by_text("Use corrections", exact=True).click()
    expect(page).to_have_url(re.compile("corrected=0"))
    expect(page.get_by_text("2 mentions in 2 sentences")).to_be_visible()
    page.get_by_text("Use corrections", exact=True).first.click()
    expect(page.get_by_text("1 mention in 1 sentence")).to_be_visible()
    button(page, "Undo: changed “Paris” PER to “Paris” LOC").click()
    expect(page.get_by_text("2 mentions in 2 sentences")).to_be_visible()
    assert not decoded.exists()

    page.goto(f"{address}&split=train&doubts=1")
    expect(page.locator("article").first).to_contain_text("Sentence 2, line 9“Paris” is LOC")
    wait_for_editor(page)
    button(page, "Accept Paris LOC").press("a")
    expect(button(page, "Undo")).to_be_visible()
    with zipfile.ZipFile(downloaded(page, "Download the corrected corpus")) as archive:
        assert archive.read("train.conll").count(b"Paris\tB-LOC") == 40
    assert (folder / "corpora/trips/train").read_text() == TRAIN

    button(page, "Train old again").click()
    expect(page).to_have_url(re.compile(r"/compare\?.*model=old&model=old-corrected"))
    expect(page.locator(".hpner-legend").first).to_contain_text("old-corrected")
    models = folder / "hpner-workspace/models"
    old, new = (read_card(models / name).training for name in ("old", "old-corrected"))
    assert (new.seed, len(new.history)) == (7, 3)
    mended = folder / "mended"
    mended.write_text(TRAIN.replace("Paris B-PER", "Paris B-LOC"))
    assert new.fingerprint == fingerprint(hpner.read(mended)) != old.fingerprint


def test_two_tabs_correct_by_keyboard_and_lose_nothing(page, tab, address):
    other = tab()
    for each in (page, other):
        each.goto(address)
        expect(each.locator("article")).to_have_count(2)
        wait_for_editor(each)

    button(page, "Change Ada Varga PER").first.press("Enter")
    for key in ("Shift+Tab", "ArrowDown", "Enter"):  # from the type to the last word
        page.keyboard.press(key)
    page.keyboard.press("ArrowDown")  # to the next sentence, before the cards are drawn again
    expect(button(page, "Change Ada Varga flew PER")).to_be_visible()
    expect(button(page, "Accept Paris LOC").last).to_be_focused()
    page.keyboard.press("a")
    expect(button(page, "Undo: added “Paris” LOC")).to_be_visible()

    button(other, "Change Ada Varga PER").first.press("Delete")  # which this tab still shows
    expect(other.get_by_text("has just been corrected otherwise")).to_be_visible()
    button(other, "Add a mention").first.click()
    for word in ("on", "Paris"):
        other.get_by_role("dialog").locator("span", has_text=word).click()
    other.get_by_role("button", name="Add", exact=True).click()
    expect(button(other, "Undo")).to_have_count(3)
    other.close()

    page.keyboard.press("u")  # which takes back its own correction, and not the latest
    expect(button(page, "Undo: changed “Paris” PER to “Paris on” LOC")).to_be_visible()
    page.get_by_text("List the corrections").click()
    expect(page).to_have_url(re.compile("list_corrections=1"))
    page.reload()
    expect(page.get_by_text("2 corrections in 1 sentence of dev")).to_be_visible()
    wait_for_editor(page)

    button(page, "Add a mention").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.get_by_role("link", name="Compare", include_hidden=True).first.dispatch_event("click")
    expect(page.locator("dialog")).to_have_count(0)  # it goes with its card
    driver.settle(page)
    page.get_by_role("link", name="Sentences").first.click()
    expect(page).to_have_url(re.compile("/sentences"))
    driver.settle(page)
    button(page, "Add a mention").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.go_back()
    expect(page).to_have_url(re.compile("/compare"))
    expect(page.locator("dialog")).to_have_count(0)
    driver.settle(page)
    page.go_forward()
    expect(page.get_by_text("2 corrections in 1 sentence of dev")).to_be_visible()
