"""Starting, watching and ending a job on Train."""

import re

import psutil
from playwright.sync_api import expect

from tests.browser.driver import upload
from tests.browser.repeats import Repeater
from tests.examples import TINY_CORPUS


def button(page, name):
    return page.get_by_role("button", name=name)


def open_train(page, server, corpus):
    page.goto(f"{server.url}/train?corpus={corpus}")
    page.get_by_role("combobox", name="Model").fill("feature-crf")
    page.keyboard.press("Enter")
    expect(page.get_by_placeholder(f"{corpus}-feature-crf")).to_be_visible()


def add_corpus(page, server, name, text):
    page.goto(f"{server.url}/data")
    upload(page, {f"{name}-{split}.conll": text.encode() for split in ("train", "test")})
    page.get_by_role("textbox", name="Name", exact=True).fill(name)
    page.keyboard.press("Enter")
    button(page, "Add this corpus").click()
    expect(page.get_by_role("heading", name=f"In {name}")).to_be_visible()


def test_a_job_has_the_typed_epochs_and_a_chart_in_sight_that_survives_a_reload(page, server):
    page.set_viewport_size({"width": 1280, "height": 720})
    open_train(page, server, "tiny")
    page.get_by_text("More options").click()  # they must make room for the chart
    expect(page.get_by_text("L2 penalty")).to_be_visible()
    page.get_by_role("spinbutton", name="Epochs").fill("3")
    button(page, "Start training").dispatch_event("click")  # before the box has lost the focus
    expect(page.get_by_text("on tiny: finished")).to_be_visible()
    chart = page.locator(".js-plotly-plot").first
    expect(chart.locator(".point")).to_have_count(3)
    expect(chart).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("combobox", name="Device")).to_be_in_viewport()

    page.get_by_role("combobox", name="Runs to overlay").fill("semi-ssvm")
    page.get_by_role("option", name="semi-ssvm, on conll2003").click()
    expect(page).to_have_url(re.compile("semi-ssvm"))
    page.reload()
    expect(chart.locator(".point")).to_have_count(23)
    expect(page.get_by_role("spinbutton", name="Epochs")).to_have_value("3")
    expect(page.get_by_placeholder("tiny-feature-crf-2")).to_be_visible()


def test_a_removed_corpuss_job_and_model_are_not_those_of_the_next_of_its_name(page, server):
    add_corpus(page, server, "news", TINY_CORPUS)
    open_train(page, server, "news")
    button(page, "Start training").click()
    expect(page.get_by_text("on news: finished")).to_be_visible()

    page.goto(f"{server.url}/data")
    button(page, "Remove").click()
    page.get_by_role("combobox", name="From the workspace").click()
    page.get_by_role("option", name="news (corpus)").click()
    button(page, "Delete it for good").click()
    expect(page.get_by_text("Removed news")).to_be_visible()
    add_corpus(page, server, "news", TINY_CORPUS.replace("left", "joined"))
    page.goto(f"{server.url}/train?corpus=news")
    page.get_by_role("combobox", name="Runs to overlay").click()
    expect(page.get_by_text("on news: finished")).to_have_count(0)
    expect(page.get_by_role("option", name="news-feature-crf, on news (removed)")).to_be_visible()


def test_a_repeated_click_starts_one_job_which_says_that_it_ends_and_asks_to_go(page, server):
    repeater = Repeater(page)
    page.goto(f"{server.url}/train?corpus=sample")
    repeater.click(button(page, "Start training"))
    expect(button(page, "Cancel").first).to_be_visible()
    [process] = psutil.Process(server.pid).children()
    process.suspend()  # as if its next step were far off
    try:
        button(page, "Cancel").click()
        expect(button(page, "Cancelling")).to_be_disabled()
    finally:
        process.resume()

    card = page.get_by_text("on sample: cancelled")
    expect(card).to_have_count(1)
    button(page, "Discard").press("Enter")
    expect(button(page, "Yes, delete it")).to_be_visible()
    expect(card).to_be_visible()
    button(page, "Yes, delete it").press("Enter")
    expect(card).to_have_count(0)
