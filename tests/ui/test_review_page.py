import io
import zipfile

from hpner.evaluation.verifying.review import Aim, Item
from hpner.figures.palette import Palette
from hpner.figures.reviews import in_context
from hpner.workspace import reviews
from tests.reviewing import started
from tests.ui.driver import choice, opened, press


class Upload(io.BytesIO):
    name = "notes.zip"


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
    next(box for box in app.text_input if box.label == "Encoding").set_value("cp1252").run()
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
    assert [box.value for box in app.number_input] == [85, 15, 90]
    assert choice(app, "Promise it for").value == "Distinct names"


def test_a_mention_is_shown_as_text_and_without_its_score():
    item = Item("<b>\x1b", "<img>", "&amp;", "<T>", 0.77, "<i>.txt", 4)
    shown = in_context(item, Palette.of(["<T>"], []))
    assert not any(part in shown for part in ("<b>", "<img>", "<T>", "<i>", "\x1b", "77"))
    assert "&lt;img&gt;" in shown and "&amp;amp;" in shown
