import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import hpner
from hpner.corpus.seen_in_training import recognized
from hpner.corpus.writers import as_columns
from hpner.decoding.costs import Costs
from hpner.evaluation.promises import tuning
from hpner.models import catalog, exports
from hpner.models.kinds.hugging_face import HuggingFaceModel
from hpner.models.settings import Settings
from hpner.networks.config import SHIPPED_MODELS
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.text.passages import alone
from hpner.text.records import as_record
from hpner.text.splitting.splitter import Splitter
from hpner.workspace import adding
from tests.classifiers import save_classifier
from tests.cli.runner import run
from tests.evaluating import EVALUATOR, evaluate, splits

SAMPLE = locations.SAMPLE_CORPUS
TEST = SAMPLE / "test.conll"
TAG_EACH = """
import json, sys, hpner
tagged = (hpner.load(folder).tag(hpner.read(sys.argv[1])) for folder in sys.argv[2:])
print(json.dumps([[[n, s["token_start"], s["token_end"], s["label"]]
    for n, record in enumerate(records) for s in record["spans"]] for records in tagged]))
"""


def test_an_export_gives_in_a_new_process_the_mentions_that_the_app_showed(tmp_path):
    models, split = locations.home() / "models", splits(SAMPLE)["test"]
    hpner.train(SAMPLE, "feature-crf", epochs=3, out=models / "features")
    voters = ["--model", "perceptron", "--epochs", 2, "--members", 4, "--workers", 1]
    run("sweep", SAMPLE, *voters, "--out", models / "ensemble")
    adding.add_model("hub", HuggingFaceModel.find(save_classifier(tmp_path / "bert")))
    costly = Settings({"LOC": 0.9}, Costs("ORG", 3, 0.1), 0.5)
    cases = {"crf": Settings(), "semi-ssvm": costly, "ensemble": Settings(), "features": Settings()}
    shown = []
    for name, settings in (cases | {"hub": Settings({"ORG": 0.5})}).items():
        model = catalog.at_hand().taggers[name]
        decoded = evaluate(name, model, split, settings).decoded.mentions
        aim = tuning.Aim(
            {"PER": 0.99} if name == "hub" else {"PER": 0.85, "ORG": 0.75, "MISC": 0.999}
        )
        point = tuning.tune(EVALUATOR.measure(model, split, settings, "test"), aim)
        zipfile.ZipFile(io.BytesIO(exports.zipped(model.model, point, name))).extractall(tmp_path)
        kept = evaluate(name, model, split, point.settings).findings
        kept = kept.where(kept.is_predicted)
        assert 0 < len(kept.kind) < len(decoded)
        columns = (kept.sentence, kept.first, kept.first + kept.length - 1, kept.type)
        shown.append([list(row) for row in zip(*(c.tolist() for c in columns), strict=True)])
    (tmp_path / "bert").rename(tmp_path / "moved")
    folders = [tmp_path / name for name in (*cases, "hub")]
    command = [sys.executable, "-c", TAG_EACH, TEST, *folders]
    assert json.loads(subprocess.run(command, capture_output=True, check=True).stdout) == shown


def test_the_command_promises_what_it_can_and_says_what_it_cannot(tmp_path):
    out, wanted = tmp_path / "out", ["--precision", "PER=0.85", "--precision", "ORG=0.995"]
    result = run("tune", "crf", TEST, *wanted, "--out", out)
    printed = json.loads(result.out)
    assert printed["thresholds"]["ORG"] is None
    assert printed["thresholds"]["PER"] > 0 and printed["face_value_thresholds"]["PER"] is not None
    assert "ORG: 99.5% precision cannot be promised" in result.err
    assert "It also tags LOC and MISC, with no promise." in result.err
    assert "on text like test.conll" in (out / "README.txt").read_text()

    (tmp_path / "tagged.jsonl").write_text(run("tag", out, TEST).out)
    scores = hpner.score(TEST, tmp_path / "tagged.jsonl")["by_type"]
    assert scores["ORG"]["precision"] is None and scores["LOC"]["tp"]
    assert scores["PER"]["precision"] == pytest.approx(
        printed["by_type"]["PER"]["promised"]["precision"]
    )
    assert run("tag", out, TEST, "--threshold", 0).out == run("tag", out, TEST).out
    assert "only at its own costs" in run("tag", out, TEST, "--o-bias", -1).err
    assert "an export is already here" in run("tune", "crf", TEST, *wanted, "--out", out).err
    assert run("tune", "crf", TEST, *wanted, "--out", out, "--overwrite").status == 0


def test_a_file_of_predictions_gets_the_thresholds_of_its_model(write, tmp_path):
    predictions = write(run("tag", "crf", TEST).out, "predictions.jsonl")
    direct, from_file = (
        hpner.tune(m, TEST, 0.85, out=tmp_path / str(n)) for n, m in enumerate(("crf", predictions))
    )
    assert from_file["by_type"].keys() == direct["by_type"].keys() and len(direct["by_type"]) == 4
    for type_, promise in direct["by_type"].items():
        as_they_stand = from_file["by_type"][type_]
        # A model must hold on rebuilt text too, so it may be offered less.
        assert (promise.pop("highest") or 0) <= (as_they_stand.pop("highest") or 0)
        assert as_they_stand == promise | {"new_names": None, "as_text": None}
    assert from_file["data"]["forms"] == ("predictions",)
    with pytest.raises(InputError, match="and no model"):
        hpner.load(tmp_path / "1")


def test_several_promises_share_the_risk():
    alone, together = (
        hpner.tune("crf", TEST, 0.9, type=only)["by_type"]["PER"] for only in ("PER", ())
    )
    assert (together["promised"] or {"recall": 0})["recall"] < alone["promised"]["recall"]


def test_training_documents_are_left_out_and_dev_is_pointed_out(write, tmp_path):
    hpner.train(SAMPLE, "feature-crf", epochs=2, out=(model := tmp_path / "model"))
    train, test = hpner.read(SAMPLE / "train.conll"), hpner.read(TEST)
    mixed = write(as_columns(TEST, train) + as_columns(TEST, test))
    fresh, with_training = (hpner.tune(model, file, 0.7) for file in (TEST, mixed))
    assert with_training["by_type"] == fresh["by_type"]
    assert (fresh["data"]["trained_on"], with_training["data"]["trained_on"]) == (0, 82)
    with pytest.raises(InputError, match="trained on every document"):
        hpner.tune(model, SAMPLE / "train.conll", 0.7)
    with pytest.warns(match="dev text"):
        hpner.tune(model, SAMPLE / "dev.conll", 0.7)


def test_the_shipped_models_know_their_training_text(corpora):
    train = hpner.read(corpora / "conll2003/eng.train")[:50]
    assert all(
        recognized(train, catalog.locate(n).model.seen.train, Splitter()).all()
        for n in SHIPPED_MODELS
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--precision 95", "as a fraction"),
        ("--precision 0.9 --type FIRM", "unknown type"),
        ("--precision 0.9 --confidence 90", "confidence"),
    ],
)
def test_a_bad_aim_is_refused(options, cause):
    assert cause in run("tune", "crf", TEST, *options.split()).err


@pytest.mark.parametrize(
    "text",
    [
        "",
        "🎉 Anna Berg 👩‍🔬 left\r\nOslo.\r\n\r\nAnna Berg stayed.",
        "Anna Berg left and " * 5_300,
        "(" * 100_000 + " Anna Berg",
    ],
    ids=["empty", "emoji and CRLF", "a long line", "a long word"],
)
def test_an_exports_offsets_index_the_original_text(write, tmp_path, text):
    hpner.tune("crf", TEST, 0.5, type="PER", out=tmp_path / "out")
    [record] = hpner.load(tmp_path / "out").tag([text])
    found = [text[span["start"] : span["end"]] for span in record["spans"]]
    assert found.count("Anna Berg") == text.count("Anna Berg")
    result = run("tag", tmp_path / "out", write(text, "notes.txt"), "--text")
    records = map(json.loads, result.out.splitlines())
    places = [
        (r["meta"]["start"] + s["start"], r["meta"]["start"] + s["end"])
        for r in records
        for s in r["spans"]
    ]
    assert result.status == 0 and [text[start:end] for start, end in places] == found


def test_an_export_never_deletes_what_is_not_an_exports(write, tmp_path, monkeypatch):
    predictions = write(run("convert", TEST).out, "predictions.jsonl")

    def tune(out):
        return hpner.tune(predictions, TEST, 0.5, out=out, overwrite=True)

    tune(tmp_path / "a")
    mine = [write("mine", name) for name in ("a/notes.txt", "b/notes.txt", "c/point.json")]
    for out in ("a", "absent/../b", "c", "x" * 300):
        with pytest.raises(InputError):
            tune(tmp_path / out)
    assert [path.read_text() for path in mine] == ["mine"] * 3
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    tune(".")
    assert sorted(path.name for path in Path().iterdir()) == ["README.txt", "point.json"]


def test_an_export_keeps_its_thresholds_in_the_app_in_a_copy_and_under_a_taken_name(
    tmp_path, monkeypatch
):
    hpner.tune("crf", TEST, 0.9, type="PER", out=locations.home() / "models/mine")
    tagger, split = hpner.load("mine"), splits(SAMPLE)["test"]
    shown = evaluate("mine", catalog.at_hand().taggers["mine"], split, Settings(o_bias=3)).findings
    assert shown.is_predicted.sum() == sum(len(r["spans"]) for r in tagger.tag(split.sentences))
    tagger.save(tmp_path / "copy")
    assert hpner.load(tmp_path / "copy").point == tagger.point

    adding.add_model("bert", HuggingFaceModel.find(save_classifier(tmp_path / "source")))
    monkeypatch.chdir(tmp_path)
    records = hpner.load("bert").tag(split.sentences, threshold={"PER": 1})
    Path("its-own.jsonl").write_text("\n".join(map(json.dumps, records)))
    hpner.tune("bert", "its-own.jsonl", {"ORG": 0.1, "PER": 0.9}, out="bert")
    assert hpner.load("bert").point.settings.left_out == ("PER",)


def test_an_export_tuned_on_lone_sentences_reads_each_alone(sample_dev, write, tmp_path):
    test = hpner.read(locations.SAMPLE_CORPUS / "test.conll")
    unmarked = write(as_columns(tmp_path, alone(test)))
    for name, file in {"lone": unmarked, "whole": locations.SAMPLE_CORPUS / "test.conll"}.items():
        hpner.tune("distilled", file, 0.6, type="PER", out=locations.home() / "models" / name)

    def spans(name, sentences):
        return [record["spans"] for record in hpner.load(name).tag(sentences)]

    assert spans("lone", sample_dev) == spans("lone", alone(sample_dev))
    assert spans("whole", sample_dev) != spans("whole", alone(sample_dev))
    model, dev = catalog.at_hand().taggers["lone"], splits(locations.SAMPLE_CORPUS)["dev"]
    shown = evaluate("", model, dev, Settings())
    mentions = shown.decoded.mentions.thresholded(shown.thresholds).onto(sample_dev)
    assert [as_record(sentence)["spans"] for sentence in mentions] == spans("lone", sample_dev)
