import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import driver


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    shutil.copytree(driver.APP.with_name(".streamlit"), folder / ".streamlit")
    app = Path(__file__).with_name("sample_app.py")
    with driver.serve(folder, {"PYTHONPATH": str(driver.APP.parent)}, app) as running:
        yield running


def button(page, name):
    return page.get_by_role("button", name=name)


def assert_done(page, *actions):
    driver.settle(page)
    assert page.get_by_text("Done:").inner_text().split()[1:] == list(actions)


def test_a_press_acts_once_and_on_what_was_typed(page, server):
    page.goto(server.url)
    percent, name = page.get_by_label("Percent"), page.get_by_label("Name")
    name.fill("Ann")
    button(page, "Greet").click(force=True)  # it is disabled until the name has been sent
    assert_done(page, "Ann")

    page.get_by_label("Note").fill("a\nb\nc")
    button(page, "Act").click(delay=500)
    assert_done(page, "Ann", "95/Ann/5")

    percent.fill("0.9")
    button(page, "Act").dblclick(delay=40)
    assert_done(page, "Ann", "95/Ann/5", "90/Ann/5")

    page.get_by_label("Note").fill("")
    for key in ("Tab", "Enter", "Enter"):
        page.keyboard.press(key, delay=30)
    assert_done(page, "Ann", "95/Ann/5", "90/Ann/5", "90/Ann/0")

    button(page, "Act").dblclick(delay=100)
    assert_done(page, "Ann", "95/Ann/5", "90/Ann/5", "90/Ann/0", "90/Ann/0")


@pytest.mark.parametrize(("typed", "message"), [("20", "from 50 to 99"), ("120", "allowed range")])
def test_a_press_does_not_act_on_the_old_number_when_a_typed_one_is_refused(
    page, server, typed, message
):
    page.goto(server.url)
    page.get_by_label("Percent").fill(typed)
    button(page, "Act").click()
    expect(page.get_by_text(message).first).to_be_attached()
    assert_done(page)


def test_a_download_is_of_what_was_typed_and_shows_its_progress_or_why_it_failed(page, server):
    page.goto(server.url)
    page.get_by_label("Percent").fill("80")
    with page.expect_download() as download:
        button(page, "Download").click()
        page.wait_for_function("document.querySelector('.stDownloadButton [data-testid*=Spinner]')")
    assert download.value.suggested_filename == "80.txt"
    assert download.value.path().read_text() == "80 "

    page.get_by_label("Name").fill("broken")
    button(page, "Download").click()
    expect(page.get_by_text("80.txt could not be made. the model has gone")).to_be_visible()


def test_messages_and_buttons_under_the_pointer_have_contrast_in_both_themes(page, server):
    page.goto(server.url)
    page.get_by_label("Percent").fill("9")  # it then shows a hint
    faint = set()
    for theme in ("light", "dark"):
        driver.use_theme(page, theme)
        for name in ("Chief", "Quiet", "Act"):
            button(page, name).hover()
            faint |= {f"{theme}: {text}" for text in driver.faint_texts(page)}
    assert not faint, "\n".join(sorted(faint))


def test_a_long_run_shows_that_it_is_working_until_it_ends(page, server):
    sign = "getComputedStyle(document.querySelector('.stApp'), '::after')"
    page.goto(server.url)
    driver.wait_for_page(page)
    button(page, "Chief").click()
    page.wait_for_function(f"{sign}.content.includes('Working') && {sign}.opacity === '1'")
    driver.settle(page)
    assert page.evaluate(f"{sign}.content") == "none"
