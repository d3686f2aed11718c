"""On a CPU, a checkpoint runs without torch, and tags as it does with it."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch

import hpner
from hpner.decoding.costs import Costs
from hpner.models import catalog
from hpner.models.model import Loading
from hpner.networks.neural import kept_features
from hpner.networks.storage import weights
from hpner.system.errors import InputError
from hpner.text import passages
from tests.wheels import TINY_MODELS


def assert_alike(found, expected):
    assert len(expected) and found.rows_among(expected).tolist() == list(range(len(expected)))
    np.testing.assert_allclose(found.score, expected.score, atol=2e-5)


def test_a_sentence_is_tagged_without_the_libraries_that_are_slow_to_load():
    script = """if True:
        import sys, hpner
        for model in sys.argv[1:]:
            assert hpner.load(model, "cpu").tag("Quenby hired Zoë in Oslo.")[0]["spans"]
        print({"torch", "numba", "scipy", "spacy", "transformers"} & set(sys.modules))
    """
    models = ["crf", "distilled", TINY_MODELS / "my-feature-crf", TINY_MODELS / "exported"]
    assert subprocess.check_output([sys.executable, "-c", script, *models]).strip() == b"set()"


@pytest.mark.parametrize("model", ["crf", "semi-ssvm", "distilled"])
def test_a_long_text_decodes_as_on_torch_at_any_costs(model, sample_dev, monkeypatch):
    monkeypatch.setattr(passages, "_CHUNK_TOKENS", 100)
    monkeypatch.setattr(kept_features, "MOST_TOKENS_IN_MEMORY", 100)
    text = passages.alone(sample_dev[:25])
    tagger = hpner.load(model, "cpu")
    ours = tagger.model.read(text)
    on_torch = weights.load(catalog.folder_of(model), "cpu").decoder(text)
    for costs in [None] if tagger.why_no_costs else [None, Costs("ORG", 6, 0.1, 1)]:
        assert_alike(ours.mentions(costs), on_torch.mentions(costs))


def test_a_texts_scores_depend_neither_on_its_neighbours_nor_on_threads(sample_dev, monkeypatch):
    tagger = hpner.load("semi-ssvm", "cpu")
    texts = [["Oslo"], *(list(sentence.tokens) for sentence in sample_dev[:100])]
    one_by_one = [tagger.tag([text], cost={"ORG": 2})[0]["spans"] for text in texts]
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    assert [record["spans"] for record in tagger.tag(texts, cost={"ORG": 2})] == one_by_one


def test_a_small_transformers_promise_stays_in_8_bits_beside_a_gpu(monkeypatch):
    monkeypatch.setattr("hpner.models.kinds.checkpoint._is_a_gpu", lambda device: device != "cpu")
    monkeypatch.setattr(weights, "load", lambda *_, **__: "on the GPU")
    small, plain = (catalog.locate(name).model for name in ("distilled", "crf"))
    assert small.load(Loading()).trained == "on the GPU"
    assert plain.load(Loading(for_promise=True)).trained == "on the GPU"
    for device in ("auto", "cuda"):
        assert small.load(Loading(device, for_promise=True)).trained is None


@pytest.mark.parametrize("model", ["my-semi-crf", "my-feature-crf"])
def test_a_card_with_a_type_too_few_is_refused(model, tmp_path):
    folder = shutil.copytree(TINY_MODELS / model, tmp_path / "model")
    card = json.loads((folder / "model.json").read_text())
    card["network"]["types"].pop()
    (folder / "model.json").write_text(json.dumps(card))
    with pytest.raises(InputError, match="does not describe the weights"):
        hpner.load(folder, "cpu")


def test_a_loaded_model_can_be_saved_after_its_folder_has_gone(tmp_path):
    folder = shutil.copytree(TINY_MODELS / "my-feature-crf", tmp_path / "model")
    tagger = hpner.load(folder, "cpu")
    shutil.rmtree(folder)
    tagger.save(tmp_path / "again")
    assert catalog.locate(tmp_path / "again").model == tagger.model and tagger.model.seen
