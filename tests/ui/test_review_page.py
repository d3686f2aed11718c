import io
import zipfile

from hpner.decoding.costs import Costs
from hpner.evaluation.verifying.review import Aim, Item
from hpner.figures.palette import Palette
from hpner.figures.reviews import in_context
from hpner.models.settings import Settings
from hpner.ui.review import marking
from hpner.ui.sentences import editing
from hpner.workspace import reviews
from tests.reviewing import started, write_texts
from tests.ui.driver import choice, opened, press


class Upload(io.BytesIO):
    def __init__(self, name="notes.zip", content=b""):
        super().__init__(content)
        self.name = self.file_id = name


def text_box(app, label):
    return next(box for box in app.text_input if label in box.label)


def test_exports_choices_come_along_and_a_zip_is_reviewed_under_its_files_names():
    app = opened("export", corpus="sample", export="ssvm", promise="LOC", precision="80")
    press(app, "Verify it on your own text").switch_page("pages/review.py").run()
    assert choice(app, "Model").value == "ssvm" and [*app.multiselect[0].value] == ["LOC"]
    assert "Upload files or name a folder" in press(app, "start the review").error[0].value

    upload = Upload()
    with zipfile.ZipFile(upload, "w") as archive:
        archive.writestr("a/note.txt", "Zoë flew to London on Monday.".encode("cp1252"))
        archive.writestr("b/note.txt", "They stayed in Germany.")
    app.session_state["review_uploads"] = [upload]
    assert "Encoding" in press(app, "start the review").error[0].value
    text_box(app, "Encoding").set_value("cp1252").run()
    press(app, "start the review")
    [review] = reviews.readable()[0].values()
    assert (review.tagger, review.plan.aim) == ("ssvm", Aim({"LOC": 0.8}))
    found = {item.mention: item.document for item in review.items}
    assert found == {"London": "notes.zip/a/note.txt", "Germany": "notes.zip/b/note.txt"}


def test_with_no_promise_the_page_offers_no_tagger_and_another_aim():
    name = started(Aim({"PER": 0.85}, 15, per="name"))
    reviews.change_marks(name, [reviews.Change(place, None, False) for place in range(15)])
    app = opened("review", review=name)
    assert "cannot be promised" in app.warning[0].value
    assert [button.proto.label for button in app.get("download_button")] == ["Download the marks"]
    press(app, "another aim")
    assert [box.value for box in app.number_input[:3]] == [85, 15, 90]
    assert choice(app, "Promise it for").value == "Distinct names"


def test_export_hands_over_its_confidence_and_uploads_of_one_name_in_place_of_a_folder():
    aim = {"export": "ssvm", "promise": "LOC", "precision": "80", "confidence": "97"}
    app = opened("export", corpus="sample", review_path="old", review_encoding="utf-16", **aim)
    app.session_state["sent_texts"] = [
        Upload("notes.txt", b"They flew to London on Monday."),
        Upload("notes.txt", b"They stayed in Germany."),
        Upload("rows.jsonl", b'{"text": "They flew to Paris on Monday."}'),
        Upload("rows.jsonl", b'{"text": "They stayed in France."}'),
    ]
    press(app, "Verify it on your own text").switch_page("pages/review.py").run()
    assert not press(app, "start the review").error
    [review] = reviews.readable()[0].values()
    assert review.plan.aim == Aim({"LOC": 0.8}, confidence=0.97)
    found = {item.mention: item for item in review.items}
    assert [found[place].document for place in ("London", "Germany")] == [
        "notes.txt",
        "notes.txt (2)",
    ]
    assert found["France"].document.startswith("rows.jsonl (2)")
    assert found["France"].before.strip() == "They stayed in"


def test_another_aim_starts_from_the_earlier_confidence_settings_and_text(tmp_path):
    folder = str(write_texts(tmp_path / "news"))
    form = {"review_model": "ssvm", "review_type": "LOC", "review_marks": "5"}
    form |= {"review_confidence": "97", "review_path": folder, "review_at_costs": "1"}
    app = opened("review", target="LOC", cost="4", o_bias="0.5", **form)
    press(app, "start the review")
    [(name, first)] = reviews.readable()[0].items()
    assert first.plan.settings == Settings({}, Costs("LOC", 4), 0.5)
    reviews.change_marks(name, [reviews.Change(place, None, False) for place in range(5)])
    press(app.run(), "another aim")
    assert text_box(app, "Or a folder").value == folder and not app.info

    app = opened("review", review=name, review_path="other", o_bias="2", review_at_costs="1")
    press(app, "another aim")
    assert (
        "give its text again: news" in app.info[0].value and not text_box(app, "Or a folder").value
    )
    text_box(app, "Or a folder").set_value(folder).run()
    next(box for box in app.number_input if box.label == "Marks").set_value(8).run()
    press(app, "start the review")
    [second] = [review for other, review in reviews.readable()[0].items() if other != name]
    assert second.plan.settings == first.plan.settings
    assert (second.plan.aim, second.marked) == (Aim({"LOC": 0.95}, 8, 0.97), 5)


def test_a_report_that_comes_after_its_page_has_gone_changes_nothing(monkeypatch):
    name = started()
    monkeypatch.setattr("streamlit.session_state", {})
    marking._save(name, "marking_gone")
    editing._handle_all(None)
    assert reviews.read(name).marked == 0


def test_a_mention_is_shown_as_text_and_without_its_score():
    item = Item("<b>\x1b", "<img>", "&amp;", "<T>", 0.77, "<i>.txt", 4)
    shown = in_context(item, Palette.of(["<T>"], []))
    assert not any(part in shown for part in ("<b>", "<img>", "<T>", "<i>", "\x1b", "77"))
    assert "&lt;img&gt;" in shown and "&amp;amp;" in shown
