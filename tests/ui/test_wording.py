import ast
import json
import re
from pathlib import Path

import pytest

from hpner.corpus.files import read_file
from hpner.corpus.reading.options import ReadOptions
from hpner.system import locations
from hpner.system.errors import InputError, shorten
from hpner.ui import wording
from hpner.workspace import uploads
from tests.ui.driver import choice, opened

CASES = Path(__file__).parents[1] / "corpus/formats/cases"
FLAG = re.compile(r"(?<![\w-])--([a-z][a-z0-9-]*)")
# No page reaches the messages that name these: it writes no file, or has no such option.
ONLY_IN_COMMANDS = {
    *("to", "map", "max-width", "dropout"),
}


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("give --format markdown", "set Format to markdown"),
        ("name its key with --keys text=KEY", "name its key with Keys set to text=KEY"),
        ("--keys names 'a', which", "Keys names 'a', which"),
        ("give --offsets utf-16 or --offsets tokens", "set Offsets to utf-16 or to tokens"),
        ("use --model semi-crf --fine-tune", "set Model to semi-crf with Fine-tune the backbone"),
        ("If this is raw text, add --text", "If this is raw text, tick Every file is raw text"),
        ("see hpner ensemble --vote", "see Make a vote, on Data"),
        (
            "it's the system's --tag-column 2, isn't it",
            "it's the system's Tag column set to 2, isn't it",
        ),
    ],
)
def test_a_flag_becomes_its_control(written, shown):
    assert wording.for_the_app(written) == shown


@pytest.mark.parametrize("text", ["give --keys a=b", "it's --format json", 'say "--keys" isn\'t'])
def test_the_users_own_text_is_not_reworded(text):
    message = f"my --keys.txt:3: {shorten(text)} is no tag"
    assert wording.for_the_app(message) == message


def strings_in(path):
    """A file's strings, without its docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_text())))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = (node for node in nodes if isinstance(node, ast.Constant))
    return [
        node.value for node in constants if isinstance(node.value, str) and node not in docstrings
    ]


def test_every_flag_in_a_message_about_reading_or_training_has_a_control():
    folders = [locations.PACKAGE / name for name in ("corpus", "training", "networks")]
    paths = [path for folder in folders for path in folder.rglob("*.py")]
    texts = [text for path in paths for text in strings_in(path)]
    left = {flag for text in texts for flag in FLAG.findall(wording.for_the_app(text))}
    assert len([text for text in texts if FLAG.search(text)]) > 50
    assert left <= ONLY_IN_COMMANDS


def test_every_control_that_a_message_can_name_is_on_a_page(write):
    data = opened("data", model="crf").text_input[0].set_value(str(write("Oslo B-LOC\n"))).run()
    train = opened("train", model="crf")
    labels = set()

    def look(app):
        kinds = ("text_input", "selectbox", "number_input", "checkbox")
        labels.update(widget.label for kind in kinds for widget in app.get(kind))

    look(data)
    look(opened("review", model="crf"))
    look(train)
    look(next(box for box in train.text_input if box.label == "Backbone").set_value("b").run())
    look(choice(train, "Model").select("feature-crf").run())
    assert {control.label for control in wording.CONTROLS.values()} - labels == {
        "Make a vote, on Data"
    }


def refused_cases():
    expected = json.loads((CASES / "expected.json").read_text())
    return [name for name, case in expected.items() if "error" in case]


@pytest.mark.parametrize("name", refused_cases())
def test_a_refused_upload_is_named_as_the_user_named_it(name):
    case = CASES / name
    own = f"Zoë's (1) {name}"
    files = [(f"{own}/{path.name}", path) for path in case.glob("*")] or [(own, case)]
    staged = uploads.Staged([(sent, path.read_bytes()) for sent, path in files])
    with pytest.raises(InputError) as refusal:
        read_file(staged.files[0], ReadOptions())
    message = wording.for_the_app(refusal.value)
    assert message.startswith(own) and not FLAG.search(message)
    for flag in FLAG.findall(str(refusal.value)):
        assert wording.CONTROLS[flag].label in message
