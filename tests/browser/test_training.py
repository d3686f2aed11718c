import re

from playwright.sync_api import expect

from tests.browser.driver import slider, wait_for_charts


def test_train_drag_its_costs_and_fine_tune_there(page, server):
    page.goto(f"{server.url}/train?corpus=tiny")
    page.get_by_role("button", name="Start training").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.goto("about:blank")  # the job needs no tab
    page.goto(f"{server.url}/train?corpus=tiny")
    expect(page.locator(".js-plotly-plot").first.locator(".point")).to_have_count(20)

    page.get_by_role("button", name="Open in Trade-off").click()
    expect(page).to_have_url(re.compile("corpus=tiny.*model=tiny-semi-crf"))
    wait_for_charts(page)
    slider(page, "Cost of a false FIRM").fill("3")
    expect(page).to_have_url(re.compile("cost=3"))
    page.get_by_role("button", name="Fine-tune").click()
    page.get_by_role("button", name="Fine-tune at these costs").click()
    expect(page.locator(".hpner-legend")).to_contain_text("tiny-semi-crf-tuned-FIRM-3-1")
    expect(page.get_by_text("trained at the fixed costs (3, 1) for FIRM")).to_be_visible()


def test_a_failed_job_shows_its_cause(page, server):
    page.goto(f"{server.url}/train?corpus=tiny")
    page.get_by_text("More options").click()
    page.get_by_label("Word vectors", exact=True).fill("absent.txt")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Start training").click()
    expect(page.get_by_text(re.compile("Failed:.*absent.txt.*No such file"))).to_be_visible()
    page.get_by_role("button", name="Discard").click()
    page.get_by_role("button", name="Yes, delete it").click()
    expect(page.get_by_text("Failed:")).to_have_count(0)


def test_a_feature_model_trains_from_edited_templates_and_joins_the_overlay(page, server):
    page.goto(f"{server.url}/train?corpus=sample")
    page.get_by_role("combobox", name="Model").fill("feature-crf")
    page.keyboard.press("Enter")
    page.get_by_text("More options").click()
    expect(page.get_by_text("L2 penalty")).to_be_visible()

    def start_with(templates):
        page.get_by_role("button", name="Edit").click()
        page.get_by_label("Feature templates").fill(templates)
        page.keyboard.press("Control+Enter")
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Start training").click()

    start_with("word[0]\nsufix3[0]")
    expect(page.get_by_text(re.compile("templates:2:.*did you mean suffix3"))).to_be_visible()
    start_with("word[0]\nsuffix3[0]\npos[0]")
    expect(page.get_by_text("1 of the 3 templates are left out")).to_be_visible()
    expect(page.get_by_text("on sample: finished")).to_be_visible()
    expect(page.locator(".js-plotly-plot").first.locator(".point")).to_have_count(20)
    page.get_by_role("combobox", name="Runs to overlay").fill("semi-ssvm")
    expect(page.get_by_role("option", name="crf, on conll2003")).to_have_count(0)
    page.get_by_role("option", name="semi-ssvm, on conll2003").click()
    page.keyboard.press("Escape")
    expect(page.locator(".js-plotly-plot").first.locator(".point")).to_have_count(40)

    page.get_by_role("button", name="Open in Trade-off").first.click()
    wait_for_charts(page)
    slider(page, "Threshold").fill("0.9")
    expect(page).to_have_url(re.compile("model=sample-feature-crf.*threshold=ORG:0.9"))
