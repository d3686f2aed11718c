import json

import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

import hpner
from hpner.networks.neural.token_classifier import TokenClassifier
from hpner.networks.neural.word_pieces import windows_over
from hpner.system.errors import InputError
from hpner.text.sentences import Sentence
from tests.classifiers import save_classifier
from tests.cli.runner import run

WORDS = ["Ilse", "Varga", "joined", "Kestrel", "Rail", "in", "Oslo"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_classifier(tmp_path_factory.mktemp("classifier"))


def test_a_word_has_the_logits_of_its_first_piece_alone_or_in_a_batch(folder):
    encoded = transformers.AutoTokenizer.from_pretrained(folder)(
        WORDS, is_split_into_words=True, return_tensors="pt"
    )
    model = transformers.AutoModelForTokenClassification.from_pretrained(folder)
    expected = model(**encoded).logits[0, [encoded.word_ids().index(n) for n in range(len(WORDS))]]
    classifier = TokenClassifier(str(folder), None, "cpu")
    found = classifier.logits(
        [Sentence(tuple(WORDS)), Sentence(("a",) * 50), Sentence(("\u200b",))]
    )
    torch.testing.assert_close(torch.from_numpy(found[: len(WORDS)]), expected)


def test_a_long_sentence_is_tagged_to_its_end(folder):
    [record] = hpner.load(folder).tag([[*WORDS * 100, "x" * 90, *WORDS]])
    assert len(record["tokens"]) == 708 and record["spans"][-1]["token_end"] > 700


@given(st.integers(1, 300), st.integers(4, 40))
def test_each_piece_has_one_window_with_context_on_both_sides(pieces, size):
    windows = windows_over(5, 5 + pieces, size)
    assert [p for w in windows for p in range(w.first, w.beyond)] == [*range(5, 5 + pieces)]
    for start, stop, first, beyond in windows:
        assert stop - start == min(size, pieces)
        assert first - start >= min(first - 5, size // 8)
        assert stop - beyond >= min(5 + pieces - beyond, size // 8)


def test_types_can_be_renamed_or_left_out_and_that_is_saved(folder, write, tmp_path):
    file = write("".join(f"{word} O\n" for word in WORDS * 5))
    whole = json.loads(run("tag", folder, file).out)["spans"]
    mapped = json.loads(run("tag", folder, file, "--map", "PER=person", "--map", "ORG=").out)[
        "spans"
    ]
    assert whole != mapped == [s | {"label": "person"} for s in whole if s["label"] == "PER"] != []
    hpner.load(folder, types={"PER": "person", "ORG": None}).save(
        tmp_path / "workspace/models/mine"
    )
    assert json.loads(run("tag", "mine", file).out)["spans"] == mapped
    assert "unknown type 'LOC'" in run("tag", folder, file, "--map", "LOC=place").err
    assert "has no costs" in run("tag", folder, file, "--cost", "PER=2").err


def test_a_models_own_code_is_never_run(tmp_path):
    folder, mark = save_classifier(tmp_path / "model"), tmp_path / "ran"
    (folder / "mine.py").write_text(f"open({str(mark)!r}, 'w')")
    config = json.loads((folder / "config.json").read_text())
    config |= {"model_type": "mine", "auto_map": {"AutoConfig": "mine.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="code of its own"):
        hpner.load(folder)
    assert not mark.exists()


@pytest.mark.parametrize(
    ("options", "removed", "cause"),
    [
        ({"kind": "BertForMaskedLM"}, None, "not a model for token classification"),
        ({"labels": ["LABEL_0", "LABEL_1"]}, None, "'LABEL_0' is not a tag"),
        ({}, "model.safetensors", "cannot be loaded"),
        ({}, "tokenizer.json", "tokenizer"),
    ],
)
def test_a_model_that_would_give_nonsense_is_refused(tmp_path, options, removed, cause):
    folder = save_classifier(tmp_path / "model", **options)
    if removed:
        (folder / removed).unlink()
    with pytest.raises(InputError, match=cause):
        hpner.load(folder)


def test_a_small_model_from_the_hub_tags_conll_2003_well(corpora):
    gold = hpner.read(corpora / "conll2003/eng.testa")[:100]
    try:
        tagger = hpner.load("dslim/distilbert-NER")
    except InputError as error:
        if "could be fetched" not in str(error):
            raise
        pytest.skip("the Hugging Face hub cannot be reached")
    assert hpner.score(gold, tagger.tag(gold))["overall"]["f1"] > 0.85
