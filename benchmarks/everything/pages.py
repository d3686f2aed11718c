"""What a user does in the app for each feature. Only what the tab times is on the clock."""

import re
from dataclasses import replace
from pathlib import Path

from benchmarks import drag
from benchmarks.everything.inputs import Inputs
from benchmarks.everything.tab import Query, Tab

MARKS = 50
_TUNING_TOKENS = 100  # Export tunes a model before it tags with it
_CHARTS = ".hpner-charts .bars"
_FINISHED = ": finished"


def _on_dev(tab: Tab, given: Inputs) -> Query:
    """Choose the view of the four shipped models on a corpus."""
    return {"corpus": tab.add_corpus(given.judging_corpus), "type": "ORG"}


def add_corpus(tab: Tab, given: Inputs) -> None:
    tab.open("data", {"corpus": "sample"})
    tab.time_upload(given.gold, tab.button("Add this corpus"))
    tab.time_click("Add this corpus", tab.page.get_by_text("Train a model on it"))


def add_predictions(tab: Tab, given: Inputs) -> None:
    tab.open("data", {"corpus": tab.add_corpus(given.gold.parent), "form": "Add predictions"})
    tab.time_upload(given.predictions, tab.button("Add these predictions"))
    tab.time_click("Add these predictions", tab.page.get_by_text("Added predicted"))


def add_dictionary(tab: Tab, given: Inputs) -> None:
    tab.open("data", {"corpus": "sample", "form": "Add a dictionary"})
    tab.time_upload(given.names, tab.button("Add this dictionary"))
    tab.time_click("Add this dictionary", tab.page.get_by_text("Added names"))


def open_trade_off(tab: Tab, given: Inputs) -> None:
    last_model = tab.page.locator(".hpner-legend").filter(has_text="distilled P")
    tab.time_opening("Trade-off", _on_dev(tab, given), last_model)


def move_slider(tab: Tab, given: Inputs) -> None:
    """Move the cost for which no frame is made ahead, so that all four models decode."""
    tab.open("trade_off", _on_dev(tab, given))
    drag.wait_until_idle(tab.page, tab.server)
    tab.page.evaluate(Path(drag.__file__).with_suffix(".js").read_text())
    before = tab.cpu_seconds()
    tab.page.get_by_role("slider", name="Cost of other errors").press("Home")
    tab.page.wait_for_function("probe.times.length")
    tab.count(tab.page.evaluate("probe.times[0]") / 1000, tab.cpu_seconds() - before)


def compare(tab: Tab, given: Inputs) -> None:
    query = _on_dev(tab, given) | {"split": "test", "model": ["crf", "ssvm"]}
    tab.time_opening("Compare", query, tab.page.locator(_CHARTS))


def save_report(tab: Tab, given: Inputs) -> None:
    tab.open("compare", _on_dev(tab, given))
    tab.time_download(tab.button("Save as an HTML report"))


def search(tab: Tab, given: Inputs) -> None:
    tab.open("sentences", _on_dev(tab, given))
    box = tab.page.get_by_role("textbox", name="Words")
    box.fill("der")
    tab.time(lambda: box.press("Enter"), tab.page.locator("article mark"))


def rank_doubts(tab: Tab, given: Inputs) -> None:
    tab.open("sentences", _on_dev(tab, given))
    switch = tab.page.get_by_text("Rank doubtful gold labels")
    tab.time(switch.click, tab.button("Download the list"))


def correct(tab: Tab, given: Inputs) -> None:
    """Delete a gold mention. It comes last of a corpus's rows, since it changes their gold."""
    tab.open("sentences", _on_dev(tab, given))
    label = tab.page.get_by_role("button", name=re.compile("^Change ")).first
    tab.time(lambda: label.press("Delete"), tab.button("Undo"))


def tag_upload(model: str, tab: Tab, given: Inputs) -> None:
    tab.add_model(model, given.models.named(model))
    tuning_text = replace(given, size=_TUNING_TOKENS).gold
    tab.open("export", {"corpus": tab.add_corpus(tuning_text.parent), "model": model})
    tab.time_upload(given.plain_text, tab.page.locator(".st-key-download_tagged button"))


def download_mentions(tab: Tab, given: Inputs) -> None:
    tag_upload("crf", tab, given)
    tab.time_download(tab.page.locator(".st-key-download_tagged button").first)


def train(choices: Query, tab: Tab, given: Inputs) -> None:
    corpus = tab.add_corpus(given.training_corpus)
    tab.open("train", {"corpus": corpus} | choices)
    tab.time_click("Start training", tab.page.get_by_text(_FINISHED))
    tab.button("Take off this list").click()
    tab.page.get_by_text(_FINISHED).wait_for(state="detached")


def make_vote(tab: Tab, given: Inputs) -> None:
    tab.open("data", _on_dev(tab, given) | {"model": ["crf", "ssvm"], "form": "Make a vote"})
    tab.time_click("Add this vote", tab.page.get_by_text("Added vote"))


def tune(tab: Tab, given: Inputs) -> None:
    """Open Export, and download the tagger."""
    corpus = tab.add_corpus(given.gold.parent)
    query: Query = {"corpus": corpus, "model": "crf", "type": "LOC", "precision": "50"}
    download = tab.button("Download the tagger")
    tab.time_opening("Export", query, download)
    tab.time_download(download)


def package(tab: Tab, given: Inputs) -> None:
    corpus = tab.add_corpus(given.gold.parent)
    tab.open("export", {"corpus": corpus, "model": "crf", "type": "LOC", "precision": "50"})
    tab.button("Build a Python package").click()
    tab.time_click("Build the wheel", tab.button("Download the wheel"))
    tab.time_download(tab.button("Download the wheel"))


def review(tab: Tab, given: Inputs) -> None:
    """Start a review, mark it as fast as keys can be sent, and download what it keeps."""
    aim: Query = {"review_model": "crf", "review_type": "ORG", "review_precision": "80"}
    tab.open("review", aim | {"review_marks": str(MARKS), "review_path": str(given.records)})
    mention = tab.page.locator(".hpner-marking mark")
    tab.time_click("start the review", mention)

    def mark_all() -> None:
        for number in range(1, MARKS + 1):
            tab.page.get_by_text(f"Mention {number} of").wait_for()
            mention.first.wait_for()  # a key does nothing until there is a mention to read
            tab.page.keyboard.press("y")

    download = tab.button("Download the kept mentions")
    tab.time(mark_all, download)
    tab.time_download(download)


def run_experiments(tab: Tab, given: Inputs) -> None:
    """Take a first look at the structure regularization paper, until its results are shown."""
    corpus = tab.add_corpus(given.training_corpus)
    tab.open("papers", {"corpus": corpus, "paper": "structure-regularization"})
    tab.button("Run it on a corpus").click()
    tab.time_click("Start the experiments", tab.button("Remove results"))
