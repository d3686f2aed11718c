from pathlib import Path

import pytest

import hpner
from hpner.models.kinds import spacy_pipeline
from hpner.system.errors import InputError
from tests.cli.runner import run
from tests.pipelines import save_ruler

EXAMPLE = Path(__file__).parents[1] / "store/examples/1"
TEXT = "They flew to Oslo."
CORPUS = "".join(f"-DOCSTART- O\n\nOslo B-LOC\n\nday O\n{day} O\n\n" for day in range(40))


def test_a_promise_on_a_pipeline_does_not_outlive_its_version_of_spacy(
    tmp_path, write, monkeypatch
):
    def install(version):
        monkeypatch.setattr(spacy_pipeline, "_spacy_version", lambda: version)

    install("3.8.2")
    rules = save_ruler(tmp_path / "rules", {"Oslo": "LOC"})
    vote, out = tmp_path / "vote", tmp_path / "out"
    assert run("ensemble", rules, "crf", "--vote", "--map", "MISC=", "--out", vote).status == 0
    hpner.tune(vote, write(CORPUS), {"LOC": 0.5}, out=out)
    install("3.8.9")
    assert hpner.load(out).mentions(TEXT).promised.tolist() == [True]

    install("3.9.0")
    hpner.load(out).save(tmp_path / "copy")
    for folder in (out, tmp_path / "copy"):
        with pytest.raises(InputError, match=r"with spaCy 3\.8, and spaCy 3\.9 is installed"):
            hpner.load(folder).tag(TEXT)
    hpner.tune(out, write(CORPUS), {"LOC": 0.5}, out=tmp_path / "again")
    assert hpner.load(tmp_path / "again").mentions(TEXT).promised.tolist() == [True]


def test_a_raised_threshold_is_not_promised_in_the_commands_table(tmp_path, write):
    hpner.tune("crf", write(CORPUS), {"LOC": 0.5}, out=tmp_path / "out")
    command = ["tag", tmp_path / "out", write(TEXT, "notes.txt"), "--to", "csv"]
    assert run(*command).out.endswith(",True\n")
    assert run(*command, "--threshold", 0.5).out.endswith(",False\n")


@pytest.mark.parametrize(("name", "is_leaky"), [("my-feature-crf", True), ("my-crf", False)])
def test_a_first_release_model_exports_and_says_if_it_gives_its_text_away(name, is_leaky, tmp_path):
    model, both = EXAMPLE / "models" / name, tmp_path / "both"
    assert run("ensemble", model, model.with_name("my-ssvm"), "--out", both).status == 0
    for folder in (model, both):
        out = tmp_path / f"from-{folder.name}"
        hpner.tune(folder, EXAMPLE / "corpora/tiny/test.txt", 0.1, confidence=0.5, out=out)
        assert (out / "README.txt").read_text("utf-8").startswith("Share this") == is_leaky
