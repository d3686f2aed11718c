"""Odd corpora, and a workspace that is unwritable or changes under the page."""

import shutil
import subprocess
from pathlib import Path

import pytest

import hpner
from hpner.models import catalog
from hpner.models.settings import Settings
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.ui.frame import PAGES
from tests.cli.runner import run
from tests.evaluating import evaluate, splits
from tests.examples import TINY_CORPUS
from tests.processes import HPNER
from tests.ui.driver import opened, press


def errors_on_every_page(**query):
    app, errors = opened(**query), []
    for page in PAGES:
        app.switch_page(f"pages/{page}.py").run()
        assert not app.exception, page
        errors += [error.value for error in app.error]
    return errors


@pytest.mark.parametrize("count", [60, 1, 0])
def test_every_page_stands_any_number_of_types(write, count):
    tags = [f"B-T{n % count}" if count else "O" for n in range(240)]
    content = "".join(f"see O\nw{tag[3:]} {tag}\nnow{n} O\n\n" for n, tag in enumerate(tags))
    for split in ("train", "dev", "test"):
        corpus = write(content.replace("see", split), f"workspace/corpora/odd/{split}.conll").parent
    model = "feature-crf" if count == 1 else "semi-crf"
    trained = run(
        "train", corpus, "--model", model, "--epochs", 2, "--out", corpus.parents[1] / "models/m"
    )
    assert "Saved" in trained.err if count else "hold no mentions" in trained.err
    assert not errors_on_every_page(corpus="odd", type="", model=["m", "crf"][not count :])


def test_a_workspace_that_cannot_be_written_shows_everything_and_refuses_to_store(
    write, monkeypatch
):
    monkeypatch.setenv("HPNER_HOME", str(write("", "file") / "workspace"))
    assert not errors_on_every_page(model="crf")
    [error] = press(opened("train", model="crf"), "Start training").error
    assert "not a folder that you can write to" in error.value


@pytest.mark.parametrize(
    "command",
    [
        "train tiny --model crf",
        "train tiny --vectors vectors",
        "tune crf tiny --precision 0.9",
        "tag crf tiny",
        "ensemble crf",
        "distill crf sample",
        "sweep tiny --model crf",
        "reproduce sample",
        "reproduce sample --paper structure-regularization",
    ],
)
def test_a_folder_that_cannot_be_written_is_refused_before_the_work(write, monkeypatch, command):
    monkeypatch.chdir(write(TINY_CORPUS, "tiny").parent)
    write("a 1 0\n", "vectors")
    monkeypatch.setattr("os.access", lambda *_: False)
    result = run(*command.split(), "--out", "out")
    assert result.status == 1 and result.err.endswith("is not a folder that you can write to\n")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs /dev/full")
def test_standard_output_on_a_full_disk_gives_one_message(write):
    with Path("/dev/full").open("w") as full:
        command = [*HPNER, "convert", write("a O\n")]
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, env={})
    assert (ended.returncode, ended.stderr) == (1, "hpner: No space left on device\n")


def test_a_checkpoint_removed_while_on_screen_gives_one_message():
    hpner.load("ssvm").save(folder := locations.home() / "models/mine")
    app = opened("compare", model=["mine", "crf"], pin='[1,"mine",{},null,0]')
    shutil.rmtree(folder)
    [warning] = app.run().warning
    assert "There is no model 'mine'" in warning.value and not [*app.error, *app.exception]


def test_a_checkpoint_replaced_while_on_screen_is_never_taken_for_the_old_one(write):
    file, folder = write(TINY_CORPUS), locations.home() / "models/mine"
    hpner.train(file, "ssvm", epochs=1, seed=7, out=folder)
    shown = catalog.at_hand().taggers["mine"]
    hpner.train(file, "ssvm", epochs=1, seed=8, out=folder, overwrite=True)
    with pytest.raises(InputError, match="missing"):
        evaluate("", shown, splits(file)["all"], Settings(o_bias=1))
    with pytest.raises(InputError, match="missing"):
        shown.save(folder.with_name("copy"))
