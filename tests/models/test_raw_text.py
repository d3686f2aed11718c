"""What is measured is what is deployed."""

import json
import shutil
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hpner
from hpner.corpus.reading.labelled_text import sentences_with
from hpner.evaluation.measures.counts import count
from hpner.models import catalog
from hpner.models.settings import Settings
from hpner.system import locations
from hpner.text.sentences import Mention
from hpner.text.splitting.raw import whole_text
from hpner.text.splitting.regrouping import regrouped
from hpner.text.splitting.splitter import Splitter
from hpner.workspace import adding
from tests.cli.runner import run
from tests.evaluating import evaluate, splits

PLACES = ["France", "Germany", "Japan", "Italy", "Spain", "China"]
FORMS = [
    "On day {n} she flew to {place}.[1] It rained.",
    "On day {n} she flew to [{place}](/map).\nIt rained in the <b>north</b>.",
    "On day {n} the {place}-based firm closed. It rained.",
]
CHINESE = [
    "张 B-PER\n三 I-PER\n在 O\n北 B-LOC\n京 I-LOC\n1 O\n9 O\n年 O\n",
    "去 O\n上 B-LOC\n海 I-LOC\n找 O\n李 B-PER\n四 I-PER\n2 O\n0 O\n",
]
PARTED = [
    "the O\nT B-CELL\n- I-CELL\ncell I-CELL\ngrew O\n",
    "no O\nwell O\n- O\nknown O\ncell O\n",
]


def records(size=36):
    for n in range(size):
        place = PLACES[n // 3 % len(PLACES)]
        text = FORMS[n % 3].format(n=n, place=place)
        yield {"text": text, "label": [[text.index(place), text.index(place) + len(place), "LOC"]]}


def lines(each):
    return "".join(f"{json.dumps(record)}\n" for record in each)


def columns(bodies):
    return "".join(f"{body}{end} O\n\n" for end in "。！？" for body in bodies) * 4


def found(tagger, text):
    return [text[span["start"] : span["end"]] for span in tagger.tag(text)[0]["spans"]]


def test_labels_guide_no_splitter_wherever_a_tagger_is_measured(write):
    path, tagger = write(lines(records()), "gold.jsonl"), hpner.load("crf")
    right = 0
    for record in records():
        spans = tagger.tag(record["text"])[0]["spans"]
        right += record["label"][0] in [[s["start"], s["end"], s["label"]] for s in spans]
    assert right == 24  # the splitter keeps France-based whole

    gold = hpner.read(path)
    tagged = write(run("tag", "crf", path).out, "tagged.jsonl")
    shown = evaluate("", catalog.at_hand().taggers["crf"], splits(path)["all"], Settings())
    tuned = hpner.tune("crf", path, {"LOC": 0.5})
    assert hpner.score(gold, tagger.tag(gold))["by_type"]["LOC"]["tp"] == right
    assert hpner.score(path, tagged)["by_type"]["LOC"]["tp"] == right
    assert count(shown.findings.of_type("LOC")).tp == right
    assert tuned["by_type"]["LOC"]["promised"]["recall"] == right / 36
    assert tuned["data"]["forms"] == ("raw text",)


def test_a_labelled_file_is_tagged_as_the_same_text_unlabelled(write):
    unlabelled = write(lines({"text": record["text"]} for record in records()), "plain.jsonl")
    labelled = write(lines(records()), "gold.jsonl")
    assert run("tag", "crf", labelled).out == run("tag", "crf", unlabelled).out != ""


def test_a_tagged_sentence_says_where_it_starts_in_its_record(write):
    text = "  It rained.\n<b>Oslo</b> won."
    tagged = run("tag", "crf", write(lines([{"text": text}] * 2), "plain.jsonl")).out.splitlines()
    places = [tuple(json.loads(line)["meta"].values()) for line in tagged]
    assert places == [(0, 2), (0, 13), (1, 2), (1, 13)]


def test_tokens_that_labels_once_cut_cannot_flatter_a_promise(write):
    converted = write(run("convert", write(lines(records()), "gold.jsonl")).out, "tokens.jsonl")
    promise = hpner.tune("crf", converted, {"LOC": 0.5})["by_type"]["LOC"]
    assert promise["promised"]["recall"] > promise["as_text"]["recall"] == 24 / 36


def test_the_golds_tokens_never_change_since_stored_predictions_count_them(write):
    text = "<b>Oslo-based</b> Dr. Lind didn't\nleave.[1] 她在北京。 So it goes"
    path = write(json.dumps({"text": text, "label": [[3, 7, "LOC"]]}), "gold.jsonl")
    assert splits(path)["all"].text.tokens_digest.startswith("e567a4643952caa9")


def test_a_split_copy_of_raw_text_stays_raw_text(write):
    original = hpner.read(write(lines(records()), "workspace/corpora/mine.jsonl"))
    name = adding.add_split_copy("mine.jsonl")
    copy = [s for split in ("train", "dev", "test") for s in hpner.read(f"{name}/{split}.jsonl")]
    assert all(sentence.is_raw for sentence in copy)
    assert {(s.tokens, s.mentions) for s in copy} == {(s.tokens, s.mentions) for s in original}


def test_a_model_trained_on_raw_text_reads_it_as_it_was_trained(write):
    tagger = hpner.train(write(lines(records(90)), "gold.jsonl"), "feature-crf")
    assert found(tagger, "On day 7 the <i>Japan</i>-based firm closed.") == ["Japan"]
    assert found(tagger, "On day 7 the Japan-based firm closed.") == ["Japan"]


def test_a_gold_mention_that_the_splitter_cuts_is_a_miss_in_training_too(write, tmp_path):
    def joined(n):
        return {"text": f"On day {n} she left Osloside.", "label": [[18, 22, "LOC"]]}

    write(lines(joined(n % 10) for n in range(30)), "c/train.jsonl")
    write(lines([joined(1)]), "c/dev.jsonl")
    tagger = hpner.train(tmp_path / "c", "feature-crf", epochs=5)
    assert tagger.model.history[-1].dev_f1 == 0


def test_a_model_of_chinese_characters_finds_names_in_raw_chinese(write, tmp_path):
    hpner.train(write(columns(CHINESE)), "feature-crf", out=tmp_path / "model")
    assert found(hpner.load(tmp_path / "model"), "张三在北京19年。") == ["张三", "北京"]


def test_a_model_trained_on_raw_chinese_finds_names_in_it(write):
    labels = [[0, 2, "PER"], [3, 5, "LOC"]]
    each = ({"text": f"张三在北京住了{n}年。", "label": labels} for n in range(20))
    tagger = hpner.train(write(lines(each), "gold.jsonl"), "feature-crf")
    assert found(tagger, "张三在北京工作。") == ["张三", "北京"]


def as_version_1(folder):
    card = json.loads((folder / "model.json").read_text())
    del card["splitter"]
    (folder / "model.json").write_text(json.dumps(card | {"format": 1}))
    return folder


def test_a_checkpoint_keeps_its_convention_in_an_ensemble_and_a_copy(write, tmp_path):
    hpner.train(write(columns(PARTED)), "feature-crf").save(tmp_path / "model")
    run("ensemble", tmp_path / "model", "--out", tmp_path / "pool")
    for name in ("model", "pool"):
        assert found(hpner.load(tmp_path / name), "the T-cell grew") == ["T-cell"]


@pytest.mark.parametrize("bodies", [PARTED, [body.replace("- ", "x-y ") for body in PARTED]])
def test_an_older_feature_model_gets_the_convention_that_its_features_show(bodies, write, tmp_path):
    trained = hpner.train(write(columns(bodies)), "feature-crf", out=tmp_path / "model")
    older = hpner.load(as_version_1(tmp_path / "model"))
    assert ("-" in older.splitter.in_words) == ("-" in trained.splitter.in_words)
    assert ("-" in older.splitter.in_words) == (bodies != PARTED)


def test_an_older_neural_model_gets_its_corpuss_convention_and_a_copy_keeps_it(write, tmp_path):
    corpus = write(columns(PARTED), "workspace/corpora/cells")
    trained = hpner.train(corpus, "crf", epochs=1, out=tmp_path / "model")
    hpner.load(as_version_1(tmp_path / "model")).save(tmp_path / "copy")
    shutil.copytree(tmp_path / "model", tmp_path / "moved")
    corpus.unlink()
    assert hpner.load(tmp_path / "copy").splitter == trained.splitter != Splitter()
    assert hpner.load(tmp_path / "moved").splitter == Splitter()


@pytest.mark.parametrize(
    "texts", [{"id": "Anna left Oslo."}, pd.DataFrame({"text": ["Oslo"]}), b"Oslo", None]
)
def test_what_is_not_a_list_of_texts_is_refused(texts):
    with pytest.raises(hpner.InputError, match="give a string or a list of texts"):
        hpner.load("crf").tag(texts)


def test_a_list_of_names_is_read_a_name_at_a_time(write):
    names = write("Anna Berg\nTova Lind\n" * 400, "names.txt")
    texts = [
        json.loads(line)["text"] for line in run("tag", "crf", names, "--text").out.splitlines()
    ]
    assert texts == ["Anna Berg", "Tova Lind"] * 400


WORDS = ["Oslo", "Dr.", "won", ".", "!", " ", " ", "\n", "\n\n", "<b>", "[1]", "bzw. X"]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=30).map("".join).filter(str.strip))
def test_a_tagged_text_comes_back_in_its_own_parts_with_every_mention(text):
    parts = sentences_with(text, [], 0)
    whole, _ = whole_text(parts)
    tagged = [
        (start, replace(sentence, mentions=(Mention(0, len(sentence.tokens) - 1, "X"),)))
        for start, sentence in Splitter(abbreviations=("bzw",)).split(whole)
    ]

    def names(sentences):
        return [
            s.source.text[s.source.offsets[m.first][0] : s.source.offsets[m.last][1]]
            for s in sentences
            for m in s.mentions
        ]

    again = list(regrouped(tagged, parts))
    assert len(again) == len(parts) and names(again) == names(s for _, s in tagged)
    assert "".join("".join(s.source.text for s in again).split()) == "".join(text.split())


def test_the_sample_scores_alike_as_tokens_and_as_typed_text():
    tuned = hpner.tune("distilled", locations.SAMPLE_CORPUS / "test.conll", {"LOC": 0.85})
    promise = tuned["by_type"]["LOC"]
    assert promise["as_text"] == pytest.approx(promise["promised"], abs=0.01)
