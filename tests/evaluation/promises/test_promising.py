"""What counts towards a promise, and what the promise then says."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hpner
from hpner.corpus.documents import documents
from hpner.corpus.writers import as_columns
from hpner.decoding.costs import Costs
from hpner.evaluation import tune_files
from hpner.evaluation.measures.pairing import Labelled
from hpner.evaluation.promises import measuring, tuning
from hpner.models import catalog
from hpner.models.kinds.predictions import Predicted, Predictions
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.text.mention_table import MentionTable
from hpner.text.passages import alone
from tests.cli.runner import run
from tests.evaluating import EVALUATOR, evaluate, splits

SAMPLE = locations.SAMPLE_CORPUS
TEST = SAMPLE / "test.conll"


@pytest.fixture(scope="module")
def tagged_documents():
    gold = hpner.read(TEST)
    tagged = list(hpner.load("crf").tag_sentences(gold, Settings()))
    return list(zip(documents(gold), documents(tagged), strict=True))


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 51), st.integers(0, 60)), min_size=1), st.booleans())
def test_copies_change_nothing(tagged_documents, copies, is_marked):
    def promises(order):
        gold, tagged = [], []
        for number, index in enumerate(order):
            mark = number if is_marked else None
            gold += [replace(sentence, document=mark) for sentence in tagged_documents[index][0]]
            tagged += tagged_documents[index][1]
        mentions = MentionTable.of(tagged)
        system = Tagger("", Predictions({"": Predicted("", "", mentions)}))
        measurement = measuring.measure(system, Settings(), Labelled("", gold), lambda _: mentions)
        point = tuning.tune(measurement, tuning.Aim({"PER": 0.85, "LOC": 0.9, "ORG": 0.9}))
        return point.promises, point.evidence.documents

    order = list(range(len(tagged_documents)))
    expected = promises(order)
    for index, later in copies:
        order.insert(order.index(index) + 1 + later, index)
    assert promises(order) == expected and expected[0]["PER"].promised


def test_one_long_document_or_a_record_a_sentence_is_too_little_evidence(write):
    test = hpner.read(TEST)
    few = [sentence for document in documents(test)[:9] for sentence in document]
    files = {
        "marked as one document": [replace(sentence, document=0) for sentence in test],
        "20 sentences in a row": [replace(s, document=n) for n, s in enumerate(few)],
        "marks no documents": alone(few),
        "these are in 9": few * 3,
    }
    for cause, sentences in files.items():
        result = run("tune", "crf", write(as_columns(TEST, sentences)), "--precision", "LOC=0.5")
        assert json.loads(result.out)["thresholds"] == {"LOC": None} and cause in result.err
    enough = write(as_columns(TEST, documents(test)[20] + test[:110]))
    assert hpner.tune("crf", enough, {"LOC": 0.5})["thresholds"]["LOC"] is not None


@pytest.mark.parametrize("gap", ["\n\n", "\n> ", "<br>\n", "</p><p>"])
def test_a_copy_in_another_layout_is_still_a_copy(gap, write):
    def lines(gap):
        each = documents(hpner.read(TEST))[:12]
        texts = (gap.join(" ".join(sentence.tokens) for sentence in document) for document in each)
        return "".join(json.dumps({"text": text, "label": []}) + "\n" for text in texts)

    for content in (lines(gap), lines(" ") + lines(gap), lines(gap) + lines("\n")):
        evidence = hpner.tune("crf", write(content, "gold.jsonl"), 0.9)["data"]
        assert (evidence["documents"], evidence["marks_documents"]) == (12, True)


def test_a_chinese_record_of_several_sentences_is_a_document(write):
    records = ({"text": f"他{n}年到北京。她{n}年到上海。", "label": []} for n in range(12))
    path = write("\n".join(map(json.dumps, records)), "gold.jsonl")
    assert hpner.tune("crf", path, 0.9)["data"]["documents"] == 12


def test_training_text_is_left_out_when_it_comes_as_raw_documents(write, tmp_path):
    hpner.train(SAMPLE, "perceptron", epochs=1, out=tmp_path / "model")
    texts = (
        " ".join(" ".join(sentence.tokens).replace(" .", ".") for sentence in document)
        for document in documents(hpner.read(SAMPLE / "train.conll"))
    )
    raw = "".join(json.dumps({"text": t, "label": []}) + "\n" for t in texts)
    with pytest.raises(InputError, match="trained on every document"):
        hpner.tune(tmp_path / "model", write(raw, "train.jsonl"), 0.7)


def test_a_promise_says_what_it_rests_on_and_what_new_names_scored(tmp_path):
    model, out = tmp_path / "model", tmp_path / "out"
    hpner.train(SAMPLE, "feature-crf", out=model)
    result = run("tune", model, TEST, "--precision", "LOC=0.6", "--out", out)
    promise = json.loads(result.out)["by_type"]["LOC"]

    def name(sentence, mention):
        return "".join(sentence.tokens[mention.first : mention.last + 1])

    trained = {name(s, m) for s in hpner.read(SAMPLE / "train.conll") for m in s.mentions}
    test, tagger = hpner.read(TEST), hpner.load(out)
    kept = [
        (gold.document, name(gold, m), replace(m, score=None) in gold.mentions)
        for gold, tagged in zip(
            test, tagger.tag_sentences(test, tagger.point.settings), strict=True
        )
        for m in tagged.mentions
        if m.type == "LOC"
    ]
    new = [row for row in kept if row[1] not in trained]
    for key, rows in {"rests_on": kept, "new_names": new}.items():
        its_documents, names, is_right = zip(*rows, strict=True)
        counts = {"documents": len(set(its_documents)), "names": len(set(names))}
        assert promise[key] == counts | {
            "mentions": len(rows),
            "precision": sum(is_right) / len(rows),
        }
        assert f"{len(rows)} mentions of {len(set(names))} distinct names" in result.err

    on_new = hpner.tune(model, TEST, {"LOC": 0.95}, on="new-names")["by_type"]["LOC"]
    on_all = hpner.tune(model, TEST, {"LOC": 0.999})["by_type"]["LOC"]
    assert on_new["highest"] < on_all["highest"]
    assert on_new["rests_on"]["mentions"] < on_all["rests_on"]["mentions"]


def test_new_names_are_refused_where_training_names_are_not_known(write):
    predictions = write(run("tag", "crf", TEST).out, "predictions.jsonl")
    result = run("tune", predictions, TEST, "--precision", 0.8, "--on", "new-names")
    assert result.status == 1 and "keeps no record of the names" in result.err


def test_the_app_and_python_make_the_same_promise():
    aim, costs = {"PER": 0.85, "LOC": 0.9}, Costs("PER", 2)
    model, test = catalog.at_hand().taggers["distilled"], splits(SAMPLE)["test"]
    point = tuning.tune(
        EVALUATOR.measure(model, test, Settings(costs=costs), TEST.name), tuning.Aim(aim)
    )
    assert tune_files.as_json(point) == hpner.tune("distilled", TEST, aim, cost={"PER": 2})


def test_a_tune_that_promises_nothing_fails_and_leaves_the_export_that_is_there(tmp_path):
    out, hopeless = tmp_path / "out", ["tune", "crf", TEST, "--precision", "ORG=0.999"]
    assert run(*hopeless, "--out", out).status == 1 and not out.exists()
    hpner.tune("crf", TEST, {"PER": 0.8}, out=out)
    before = {path: path.read_bytes() for path in out.iterdir()}
    result = run(*hopeless, "--out", out, "--overwrite")
    assert result.status == 1 and "nothing is written" in result.err
    with pytest.raises(InputError, match="no type can be promised"):
        hpner.tune("crf", TEST, {"ORG": 0.999}, out=out, overwrite=True)
    assert {path: path.read_bytes() for path in out.iterdir()} == before
    result = run(*hopeless)
    assert (result.status, json.loads(result.out)["thresholds"]) == (0, {"ORG": None})


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('"thresholds"', '"threshold"', "'threshold' is unknown"),
        ('"o_bias"', '"obias"', "'obias' is unknown"),
        ('"in_words"', '"inwords"', "'inwords' is unknown"),
        ('"PER"', '"Per"', "'PER' is neither among its thresholds nor left out"),
        ('"PER"', '"Org": 0.9, "PER"', "unknown type 'Org'"),
    ],
)
def test_a_misspelt_key_in_an_export_is_refused(right, wrong, cause):
    out = locations.home() / "models/mine"
    hpner.tune("crf", TEST, {"PER": 0.8}, out=out)
    (out / "point.json").write_text((out / "point.json").read_text().replace(right, wrong, 1))
    with pytest.raises(InputError, match=f"point.json: .*({cause})"):
        hpner.load(out)
    assert "mine" not in catalog.at_hand().taggers


def test_a_forecast_for_a_small_test_split_is_not_lost_to_a_large_dev_split(write, tmp_path):
    dev = [*hpner.read(SAMPLE / "train.conll"), *hpner.read(SAMPLE / "dev.conll")]
    write(as_columns(TEST, dev), "c/dev.conll")
    write(as_columns(TEST, hpner.read(TEST)[:130]), "c/test.conll")
    found = splits(tmp_path / "c")
    on_dev = evaluate("", catalog.at_hand().taggers["crf"], found["dev"], Settings())
    assert EVALUATOR.promised_recall(on_dev, found["test"], "LOC", 0.5) > 0.8


def test_an_exports_card_holds_no_escape_code(write, tmp_path):
    hpner.tune("crf", write(TEST.read_text(), "\x1b[2J.conll"), {"PER": 0.8}, out=tmp_path / "out")
    assert "\x1b" not in (tmp_path / "out/README.txt").read_text()


def test_the_forecast_is_the_promise_that_as_much_text_like_dev_gives(write, tmp_path):
    dev, test = hpner.read(SAMPLE / "dev.conll"), hpner.read(TEST)
    unlabelled = [replace(s, tokens=s.tokens[::-1], mentions=()) for s in dev]
    model, recalls = catalog.at_hand().taggers["crf"], []
    for number, its_test in enumerate((test[:40], test[:200], unlabelled, unlabelled + test)):
        write(as_columns(TEST, dev), f"{number}/dev.conll")
        write(as_columns(TEST, its_test), f"{number}/test.conll")
        found = splits(tmp_path / str(number))
        on_dev = evaluate("", model, found["dev"], Settings())
        recalls.append(EVALUATOR.promised_recall(on_dev, found["test"], "LOC", 0.9))
    predictions = write(run("tag", "crf", SAMPLE / "dev.conll").out, "predictions.jsonl")
    promise = hpner.tune(predictions, SAMPLE / "dev.conll", {"LOC": 0.9})["by_type"]["LOC"]
    assert recalls[2] == promise["promised"]["recall"]  # so no label of test was read
    assert 0 == recalls[0] < recalls[1] < recalls[2] < recalls[3]
