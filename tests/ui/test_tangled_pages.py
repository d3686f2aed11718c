"""The pages, on gold with nested mentions and predictions with invented strings."""

import json
from dataclasses import replace

import pytest

from hpner.corpus.reading.options import ReadOptions
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Invented
from hpner.workspace import adding
from tests.evaluating import splits
from tests.ui.driver import html_of, opened, shown_table

QUERY = {"corpus": "nested", "model": ["whole", "outer"], "type": "ORG", "split": "test"}


@pytest.fixture(autouse=True)
def _nested_corpus(write):
    spans = [{"token_start": 0, "token_end": last, "label": "ORG"} for last in (0, 1)]
    records = ({"tokens": [f"Firm{index}", "Bank"], "spans": spans} for index in range(12))
    file = write("\n".join(map(json.dumps, records)), "test.jsonl")
    adding.add_corpus("nested", {"test": file}, ReadOptions(overlaps="keep"))
    split = splits(adding.corpus_folder("nested"))["test"]
    systems = {
        "whole": [replace(s, invented=(Invented("Zed & Co", "ORG"),)) for s in split.sentences],
        "outer": [replace(s, mentions=s.mentions[1:]) for s in split.sentences],
    }
    for name, sentences in systems.items():
        adding.add_predictions(name, "nested", split, MentionTable.of(sentences))


def test_compare_counts_inner_mentions_and_invented_strings():
    rows = shown_table(opened("compare", **QUERY), "Meaning")
    errors = {row["Kind"]: (row["whole"], row["outer"]) for row in rows}
    assert {kind: pair for kind, pair in errors.items() if pair != ("0", "0")} == {
        "invented": ("12", "0"),
        "missed": ("0", "12"),
    }


def test_sentences_shows_each_invented_string():
    html = html_of(opened("sentences", kind="invented", **QUERY))
    assert html.count("“Zed &amp; Co” ORG") == 12
