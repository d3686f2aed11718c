"""What docs/formats.md and docs/development/extending.md say of formats."""

import re
from types import ModuleType, SimpleNamespace

import hpner
from hpner.corpus import files
from hpner.system import locations

DOCS = locations.APP.parent / "docs"
FORMATS = (DOCS / "formats.md").read_text("utf-8")


def test_the_table_of_tools_names_every_format():
    rows = FORMATS.split("\n## ")[1].splitlines()[4:]
    named = {
        name for row in rows if "|" in row for name in re.findall("`(.+?)`", row.split("|")[2])
    }
    assert named == set(files.format_names())


def test_the_recipe_for_any_other_system_writes_what_score_reads(tmp_path, monkeypatch, sample_dev):
    by_text = {sentence.text_and_offsets().text: sentence for sentence in sample_dev}

    def predict_entities(text, labels, threshold):
        source = by_text[text].text_and_offsets()
        spans = [(*source.extent(m.first, m.last), m.type) for m in by_text[text].mentions]
        return [
            {"start": a, "end": b, "text": text[a:b], "label": type_, "score": 0.5}
            for a, b, type_ in spans
            if type_ in labels
        ]

    monkeypatch.chdir(tmp_path)
    [recipe] = re.findall(r"```python\n(.*?)```", FORMATS, re.DOTALL)
    exec(recipe, {"model": SimpleNamespace(predict_entities=predict_entities)})
    scores = hpner.score("sample/dev.conll", "found.jsonl")["by_type"]
    assert (scores["ORG"]["f1"], scores["MISC"]["recall"]) == (1, 0)


def test_the_example_of_a_reader_reads(read, monkeypatch):
    section = (DOCS / "development/extending.md").read_text("utf-8").partition("## A reader")[2]
    inline = ModuleType("inline")
    exec(re.findall(r"```python\n(.*?)```", section, re.DOTALL)[0], vars(inline))
    monkeypatch.setitem(files.TEXT_FORMATS, "inline", inline)
    for options in ({}, {"format": "inline"}):
        assert read("So {{Oslo|LOC}} won\n", "a.txt", **options) == ([("Oslo", "LOC")], "")
