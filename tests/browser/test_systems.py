"""From a labelled file and four systems that already run, to a verdict on them and their vote."""

import json
import re

from playwright.sync_api import expect

from tests.browser.driver import upload, wait_for_charts
from tests.pipelines import save_ruler

TEXTS = [f"Ilse Varga left Oslo for Rail {n}. Monday was in Dunedin {n} days." for n in range(40)]
RIGHT = {"Ilse Varga": "PER", "Oslo": "LOC", "Dunedin": "LOC"}


def with_offsets(names):
    records = []
    for text in TEXTS:
        spans = [[text.index(name), text.index(name) + len(name), t] for name, t in names.items()]
        records.append({"text": text, "spans": sorted(spans)})
    return "\n".join(map(json.dumps, records)).encode()


def answers(names):
    """A file of a language model's answers, which are these names and types for every text."""
    entities = [{"text": name, "type": type_} for name, type_ in names.items()]
    return "\n".join(json.dumps({"text": text, "entities": entities}) for text in TEXTS).encode()


def choose(page, form):
    page.get_by_text(form, exact=True).click()


def test_compare_four_systems_and_their_vote(page, server, tmp_path):
    page.goto(f"{server.url}/data")
    upload(page, {"news.jsonl": with_offsets(RIGHT)})
    page.get_by_role("button", name="Add this corpus").click()
    expect(page.get_by_role("heading", name="In news")).to_be_visible()

    # Each system has an error of its own, so none is precise, and any two that agree are right.
    choose(page, "Add predictions")
    expect(page.get_by_text("Files of predictions")).to_be_visible()
    runs = {"run1.jsonl": {"Monday": "LOC"}, "run2.jsonl": {"Rail": "LOC"}}
    upload(page, {name: answers(RIGHT | wrong) for name, wrong in runs.items()})
    expect(page.get_by_text("with no scores; precision 75.00, recall 100.00")).to_have_count(2)
    page.get_by_role("button", name="Add these predictions").click()
    expect(page.get_by_text("Added run1, run2.")).to_be_visible()

    choose(page, "Add a dictionary")
    expect(page.get_by_text("File of names")).to_be_visible()
    upload(page, {"places.csv": b"name;type\r\nOslo;location\r\ndays;location\r\n"})
    expect(page.get_by_text("80 mentions; precision 50.00")).to_be_visible()
    page.get_by_role("button", name="Add this dictionary").click()
    expect(page.get_by_text("Added places.")).to_be_visible()

    choose(page, "Add a spaCy pipeline")
    patterns = {"Ilse Varga": "PERSON", "Dunedin": "GPE", "left": "GPE", "Monday": "DATE"}
    page.get_by_label("name, or a folder").fill(str(save_ruler(tmp_path / "rules", patterns)))
    page.keyboard.press("Enter")
    expect(page.get_by_placeholder("rules")).to_be_visible()
    page.get_by_role("button", name="Add this pipeline").click()
    page.get_by_role("link", name="Open Compare").click()
    legend = page.locator(".hpner-legend").first
    expect(legend).to_contain_text(re.compile("run1.*run2.*places.*rules"))
    expect(page.get_by_text("No model here reaches 95% precision")).to_be_visible()

    page.get_by_role("link", name="Data", exact=True).click()
    choose(page, "Make a vote")
    page.get_by_role("button", name="Add this vote").click()
    page.get_by_role("link", name="Open Compare").click()
    expect(legend).to_contain_text("vote")
    expect(page.get_by_text("At 95% precision on LOC, vote keeps 100.0% recall.")).to_be_visible()

    page.get_by_role("link", name="Trade-off", exact=True).click()
    wait_for_charts(page)
    expect(page.get_by_text("It does not move models with fixed mentions")).to_be_visible()
