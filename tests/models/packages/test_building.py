"""The wheels of the shipped models, as their users meet them."""

import base64
import csv
import hashlib
import json
import tomllib
import zipfile
from importlib import metadata

import pandas as pd
import pytest
import spacy

import hpner
from hpner.models import catalog, promise_text
from hpner.models.packages import source, wheel
from hpner.models.packages.building import build
from hpner.models.packages.check_text import CheckText
from hpner.system import locations
from tests.cli.runner import run
from tests.wheels import imported, output_of, unpack

TEXT = "Rain fell on Oslo—Bergen 😀 on Monday.\r\nAnna Berg of <b>Kestrel Bank</b> flew to Paris."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It holds an export, the wheels of that and of `distilled`, and both unpacked in `site`."""
    folder = tmp_path_factory.mktemp("private-folder")
    settings = {"cost": {"ORG": 3}, "o_bias": 0.5, "on": "new-names", "out": folder / "export"}
    hpner.tune("semi-ssvm", locations.SAMPLE_CORPUS / "test.conll", 0.7, **settings)
    result = run("package", folder / "export", "--name", "firms", "--out", folder)
    assert result.status == 0, result.err
    assert json.loads(result.out)["checked"]["text"] == "test.conll"
    build(catalog.locate("distilled"), "student", folder, text=CheckText("a test", [TEXT]))
    for path in folder.glob("*.whl"):
        unpack(path, folder / "site")
    return folder


@pytest.fixture(scope="module")
def firms(folder):
    [path] = folder.glob("firms-*.whl")
    return imported(path, folder / "site")


def test_an_export_gives_the_same_table_and_keeps_its_promise(folder, firms, sample_dev):
    texts = {n: " ".join(s.text_and_offsets().text for s in sample_dev[n::9]) for n in range(9)}
    export, packaged = hpner.load(folder / "export", "cpu"), firms.load()
    expected = export.mentions(texts)
    assert len(expected) > 300 and 0.1 < expected.promised.mean() < 0.9
    pd.testing.assert_frame_equal(packaged.mentions(texts), expected, atol=1e-4)
    read = sample_dev[:30]  # hpner's sentences, and so of another class than the package's own
    pd.testing.assert_frame_equal(packaged.mentions(read), export.mentions(read), atol=1e-4)
    assert hpner.score(read, packaged.tag(read)) == hpner.score(read, export.tag(read))

    assert promise_text.about_type(export.point, "ORG") in packaged.card
    for credit in ("CoNLL-2003", "bert-base-uncased", "Apache License 2.0", "hashes of the names"):
        assert credit in packaged.card
    with pytest.raises(firms.InputError, match="holds only at its own costs"):
        packaged.tag(TEXT, o_bias=3)
    with pytest.raises(firms.InputError, match="cannot be saved"):
        packaged.save(folder / "copy")


def test_two_packages_run_together_with_no_hpner_torch_numba_or_telemetry(folder, tmp_path):
    script = f"""if True:
        import json, os, sys
        class Watch:
            def find_spec(self, name, *_):
                assert name != "onnxruntime" or os.environ["ORT_DISABLE_TELEMETRY"] == "1"
        sys.meta_path.insert(0, Watch())
        import firms, student
        assert firms.load().tag({TEXT!r})[0]["spans"]
        print(json.dumps([student.load().tag({TEXT!r}), list(sys.modules)]))
    """
    places = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "OMP_NUM_THREADS": "3"}
    records, modules = json.loads(output_of(script, folder / "site", **places))
    expected = hpner.load("distilled", "cpu").tag(TEXT)
    assert records[0]["spans"] == [pytest.approx(span, abs=1e-5) for span in expected[0]["spans"]]
    assert "onnxruntime" in modules
    assert not {"hpner", "torch", "numba", "onnx", "pandas", "spacy"} & set(modules)
    assert not list(tmp_path.iterdir())


def test_spacy_finds_the_component_by_its_name_alone(folder):
    script = f"""if True:
        import spacy, sys
        nlp = spacy.blank("en")
        assert "onnxruntime" not in sys.modules
        nlp.add_pipe("student")
        nlp.to_disk("pipeline")
        print([each.text for each in spacy.load("pipeline")({TEXT!r}).ents])
    """
    names = ["Oslo", "Bergen", "Anna Berg", "Kestrel Bank", "Paris"]
    assert output_of(script, folder / "site").strip() == str(names)


@pytest.mark.parametrize("is_parsed", [False, True])
def test_the_component_splits_tokens_at_mentions_and_keeps_the_rest(firms, is_parsed):
    nlp = spacy.blank("en")
    nlp.add_pipe("firms")
    words = ["It", "rained.", "Talks", "in", "(Oslo),[Paris]", "ended", "in", "(Berlin)."]
    parse = {"heads": [1, 1, 4, 4, 4, 4, 7, 5], "deps": ["a", "ROOT", "b", "c", "ROOT", *"def"]}
    known = parse if is_parsed else {"sent_starts": [1, -1, 1, -1, -1, -1, -1, -1]}
    doc = spacy.tokens.Doc(nlp.vocab, words, **known)
    doc.ents = [spacy.tokens.Span(doc, 3, 6, "OLD")]
    doc.spans["mine"] = [spacy.tokens.Span(doc, 5, 7, "KEPT")]
    text, sentences = doc.text, [each.text for each in doc.sents]

    doc, empty = nlp.pipe([doc, ""])
    [record] = firms.load().tag(text)
    expected = [(span["start"], span["end"], span["label"]) for span in record["spans"]]
    assert [(each.start_char, each.end_char, each.label_) for each in doc.ents] == expected
    assert [each.text for each in doc.ents] == ["Oslo", "Paris", "Berlin"] and not empty.ents
    assert doc.spans["firms"].attrs["scores"] == [span["score"] for span in record["spans"]]
    assert (doc.text, [each.text for each in doc.sents]) == (text, sentences)
    assert [(each.text, each.label_) for each in doc.spans["mine"]] == [("ended in", "KEPT")]
    assert not is_parsed or [each.head.text for each in doc if each.dep_ == "f"] == ["ended"]


def test_a_wheel_lists_its_files_and_its_needs_and_holds_no_path_or_training_record(folder):
    [path] = folder.glob("student-*-py3-none-any.whl")
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    record = next(name for name in files if name.endswith("RECORD"))
    listed = {row[0]: row[1:] for row in csv.reader(files.pop(record).decode().splitlines())}
    assert listed.pop(record) == ["", ""] and listed.keys() == files.keys()
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        assert listed[name] == [f"sha256={digest}", str(len(content))]

    [about] = metadata.distributions(name="student", path=[str(folder / "site")])
    needs = {each.partition(">")[0] for each in about.requires if "extra" not in each}
    assert needs == source.LIBRARIES.keys() - {"spacy"}
    assert "CC BY-NC-SA 4.0" in about.metadata["Description"]

    seen = catalog.locate("distilled").model.seen
    private = [b"private-folder", bytes(locations.PACKAGE.parent), seen.train[:8].tobytes()]
    for path in folder.glob("*.whl"):
        with zipfile.ZipFile(path) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
        assert not [each for each in private if each in content]
    assert json.loads(files["student/unpromised-names.json"])["hashes"] == []


def test_a_package_asks_for_the_versions_that_hpner_does():
    project = tomllib.loads((locations.APP.parent / "pyproject.toml").read_text())["project"]
    assert {*map("".join, source.LIBRARIES.items())} <= {*project["dependencies"]}
    assert project["requires-python"] == wheel.PYTHON


def test_the_card_of_a_model_with_no_point_promises_nothing(folder):
    card = (folder / "site/student/README.txt").read_text()
    assert "No precision is promised" in card and "5 of 5 mentions were the same" in card
