from hpner.workspace import reviews
from hpner.workspace.reviews import Change
from tests.archives import zipped
from tests.reviewing import started
from tests.ui.driver import choice, opened, press


def test_a_review_says_how_many_marks_go_with_it_and_is_removed():
    name = started()
    reviews.change_marks(name, [Change(0, None, True), Change(1, None, False)])
    app = choice(opened("data", model="crf"), "From the workspace").select(f"{name} (review)").run()
    assert "This also deletes its 2 marks." in [caption.value for caption in app.caption]
    press(app, "Delete it for good")
    assert not reviews.listed()


def test_a_zip_at_a_path_offers_each_file_and_leaves_out_what_is_no_split(write):
    files = {"train.txt": "Oslo B-LOC\n", "test.txt": "Bergen B-LOC\n", "tags.txt": "O\nB-LOC\n"}
    app = opened("data", model="crf", add_path=str(write(zipped(files), "towns.zip")))
    asked = [box.value for box in app.selectbox if box.label.endswith(" is")]
    assert asked == ["", "test", "train"] and not app.error
    assert "Added towns." in press(app, "Add this corpus").success[0].value
