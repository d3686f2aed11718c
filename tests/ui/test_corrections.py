import csv
import io

import pytest

from hpner.system import locations
from hpner.ui import widgets
from hpner.workspace import corrections, jobs
from tests.correcting import correct, labels, shown
from tests.ui.driver import choice, html_of, opened, press, shown_table

SAMPLE = locations.SAMPLE_CORPUS
TEXT = "Ada B-PER\nleft O\nOslo B-LOC\n\nRain O\nfell O\n\n"


def captions(app):
    return " ".join(caption.value for caption in app.caption)


@pytest.fixture
def files(monkeypatch):
    """What each download would hold, by its file's name, when it is called."""
    makers = {}
    monkeypatch.setattr(
        widgets, "download_file", lambda _label, name, make, *_, **__: makers.update({name: make})
    )
    return makers


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def drop_organizations(name):
    split = shown(SAMPLE, name)
    for index, sentence in enumerate(split.sentences[:150]):
        for label in labels(sentence):
            if label[2] == "ORG":
                correct(split, index, label)
    return shown(SAMPLE, name).count


def test_figures_follow_corrections_and_say_so_but_a_promise_does_not(files):
    def operating_point(**query):
        app = opened(model="crf", precision="75", **query)
        [row] = rows_of(files["hpner-operating-points.csv"]())
        return app, row

    _, original = operating_point()
    promised = html_of(opened("export", model="crf", precision="75"))
    assert "Gold labels" not in original and float(original["Promised, about"]) > 0
    counts = f"{drop_organizations('dev')} in dev and {drop_organizations('test')} in test"

    app, corrected = operating_point()
    assert f"These figures use corrections of the gold: {counts}." in captions(app)
    assert corrected["Gold labels"] == f"corrected ({counts})"
    assert float(corrected["Precision"]) < float(original["Precision"]) - 10
    assert corrected["Promised, about (original labels)"] == original["Promised, about"]

    app, switched_off = operating_point(corrected="0")
    assert "These figures use the original labels." in captions(app)
    assert (switched_off["Gold labels"], switched_off["F1"]) == ("original", original["F1"])

    export = opened("export", model="crf", precision="75")
    assert html_of(export) == promised and "uses the original labels" in captions(export)
    opened("compare", model=["crf", "ssvm"])
    assert f"Gold labels: corrected ({counts})".encode() in files["hpner-comparison.html"]()


def test_corrections_that_no_longer_fit_are_listed_until_they_are_deleted(write):
    write(TEXT, "workspace/corpora/mine/dev")
    path = write(TEXT, "workspace/corpora/mine/train").parent
    correct(shown(path, "train"), 0, (2, 2, "LOC"), (2, 2, "ORG"))
    (path / "train").write_text(TEXT.replace("Oslo", "Bergen"))
    app = opened("sentences", corpus="mine", model="crf", list_corrections="1")
    assert "1 correction cannot be applied" in app.warning[0].value
    [row] = shown_table(app, "Why it is not applied")
    assert (row["Correction"], row["Text"]) == ("changed “Oslo” LOC to “Oslo” ORG", "Ada left Oslo")
    press(app, "Delete 1 correction")
    assert not app.warning and not corrections.of(path)


def test_a_damaged_file_of_corrections_leaves_the_original_labels_and_says_so(write):
    write("{", "workspace/corrections/sample/corrections.json")
    app = opened("sentences", model="crf")
    assert "uses the original labels" in app.error[0].value and "<article" in html_of(app)


def test_only_sentences_shows_train_and_it_needs_no_model_to_rank_it(write):
    text = "".join(f"Dose O\n{n} O\nof O\naspirin {'B-DRUG' if n else 'O'}\n\n" for n in range(30))
    for name in ("train", "dev"):
        write(text, f"workspace/corpora/mine/{name}")
    app = opened("sentences", corpus="mine")
    choice(app, "Split").select("train").run()
    app.toggle[0].set_value(True).run()
    assert "“aspirin” is DRUG" in html_of(app)
    app.switch_page("pages/compare.py").run()
    assert choice(app, "Split").options == ["dev"] and not app.warning


def test_a_corpuss_text_stays_text_on_a_card_with_corrections(write):
    path = write('<img>"x\tB-<i>"\n', "workspace/corpora/mine")
    correct(shown(path), 0, (0, 0, '<i>"'), (0, 0, '<u>"'))
    html = html_of(opened("sentences", corpus="mine", model="crf", list_corrections="1"))
    cards = html[html.index("<article") :]
    assert "Corrected:" in cards and not any(raw in cards for raw in ("<img", "<i>", "<u>", '"x'))


@pytest.mark.parametrize(("query", "used"), [({}, 1), ({"train_corrected": "0"}, 0)])
def test_train_takes_the_corrections_unless_told_not_to(monkeypatch, query, used):
    monkeypatch.setattr(jobs, "_spawn", lambda _: None)
    correct(shown(SAMPLE, "train"), 0, None, (0, 0, "NEW"))
    press(opened("train", **query), "Start training")
    [job] = jobs.listed()[0].values()
    assert len(job.request.corrections) == used


def test_a_removed_corpus_takes_its_corrections_with_it(write):
    path = write(TEXT, "workspace/corpora/mine")
    correct(shown(path), 0, (2, 2, "LOC"))
    app = opened("data", corpus="mine")
    choice(app, "From the workspace").select("mine (corpus)").run()
    press(app, "Delete it for good")
    assert not corrections.of(write(TEXT, "workspace/corpora/mine"))
