"""Without a GPU, meta tensors stand in for one. They hold no values, so reading one back fails."""

import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

import hpner
from hpner.decoding.costs import Costs
from hpner.decoding.scoring import Scoring
from hpner.networks.config import NEURAL_MODELS
from hpner.networks.devices import choose_device
from hpner.networks.neural.encoder import BiLstmEncoder
from hpner.structs import lattice, reference
from hpner.system.errors import InputError
from hpner.training.features.trainers import FeatureRecipe, OnlineTrainer
from hpner.training.neural.trainer import Recipe, Trainer
from hpner.training.options import Options
from tests.cli.runner import run
from tests.examples import feature_network, initial_network, table
from tests.torch_networks import load_on_torch

ELSEWHERE = torch.device("meta")


class OneDeviceAtATime(TorchFunctionMode):
    """Some operations on meta tensors let a CPU tensor in, where CUDA's would raise."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        tensors = [t for t in tree_leaves((args, kwargs)) if isinstance(t, torch.Tensor) and t.ndim]
        assert len({tensor.device for tensor in tensors}) <= 1, f"{function} mixes devices"
        return function(*args, **kwargs or {})


@pytest.fixture(params=NEURAL_MODELS)
def network(request, sample_dev):
    return initial_network(sample_dev, Options(request.param)).to(ELSEWHERE)


@pytest.fixture
def sentences(sample_dev):
    return sorted(sample_dev, key=lambda sentence: len(sentence.tokens))[:12]


def test_training_leaves_no_tensor_behind_and_reads_none_back(network, sentences):
    with OneDeviceAtATime():
        trainer = Trainer(
            network,
            sentences,
            Recipe(epochs=1, seed=0, piece_length=2.5, neutral_share=0.4),
            np.arange(12),
        )
        loss = trainer.run_epoch(0)
    assert loss.device == ELSEWHERE
    assert network.transitions.grad.device == ELSEWHERE


def test_decoding_leaves_no_tensor_behind(network, sentences):
    costs = Costs("ORG", 3, 0.1, 2) if network.config.takes_costs else None
    with OneDeviceAtATime():
        text = network.index(sentences)
        decoder = network.decoder(text)
        lattice = decoder.lattice(costs, o_bias=1.0)
        marginals = decoder.marginals(table((0, 1, "ORG")), lattice, Scoring(0.5, 2.0))
    assert marginals.device == ELSEWHERE


@pytest.mark.parametrize("trainer", ["sgd", "averaged"])
def test_a_feature_model_trains_and_decodes_with_no_tensor_left_behind(sentences, trainer):
    network, examples = feature_network(sentences, ELSEWHERE, rich_edges=True)
    recipe = FeatureRecipe(trainer, 1, l2=0.1, dropout=0.3, piece_length=2.5)
    with OneDeviceAtATime():
        loss = OnlineTrainer(network, examples, recipe).run_epoch(0)
        decoder = network.decoder(network.index(sentences))
        lattice = decoder.lattice(None, o_bias=1.0)
        marginals = decoder.marginals(table((0, 1, "ORG")), lattice, Scoring())
    assert loss.device == marginals.device == ELSEWHERE


def test_a_tensor_left_on_the_cpu_is_caught(network, sentences):
    network.forbidden = torch.zeros_like(network.forbidden, device="cpu")
    with OneDeviceAtATime(), pytest.raises(AssertionError, match="mixes devices"):
        Trainer(network, sentences, Recipe(epochs=1, seed=0)).run_epoch(0)


def pretend_a_gpu(monkeypatch, fault=None):
    def ones(*sizes, device):
        if fault:
            raise fault
        return torch.zeros(*sizes)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)


def test_auto_takes_a_gpu_if_there_is_one(monkeypatch):
    pretend_a_gpu(monkeypatch)
    assert [choose_device(name).type for name in ("auto", "cuda", "cpu")] == ["cuda", "cuda", "cpu"]
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert [choose_device(name).type for name in ("auto", "cpu")] == ["cpu", "cpu"]


def test_a_gpu_that_torch_cannot_run_on_is_passed_over_or_refused_with_the_cause(monkeypatch):
    pretend_a_gpu(monkeypatch, RuntimeError("CUDA error: no kernel image is available\nMore"))
    assert choose_device("auto").type == "cpu"
    with pytest.raises(InputError, match=r"no kernel image is available\); use --device cpu"):
        choose_device("cuda")


def test_cuda_without_a_gpu_is_refused(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match="no CUDA GPU"):
        choose_device("cuda")


def test_tagging_works_after_a_host_program_has_chosen_its_precision():
    script = """
import torch, hpner
from hpner.networks.devices import exact_lstms
torch.backends.fp32_precision = "tf32"
torch.backends.cudnn.conv.fp32_precision = "ieee"
print(hpner.load("crf").tag("She flew to Oslo.")[0]["spans"][0]["label"])
with exact_lstms(torch.device("cuda")):
    print(torch.backends.cudnn.rnn.fp32_precision)
print(torch.backends.cudnn.rnn.fp32_precision)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["LOC", "ieee", "tf32"]


@pytest.mark.parametrize("fault", [None, RuntimeError("Failed to find C compiler")])
def test_where_triton_cannot_run_the_reference_decodes(monkeypatch, fault):
    gpu = pytest.importorskip("hpner.structs.gpu")
    device = "cuda" if torch.cuda.is_available() else "cpu"
    if fault is None:
        assert lattice._triton_if_it_runs(device) is gpu
        return
    monkeypatch.setattr(gpu, "best_path", Mock(side_effect=fault))
    with pytest.warns(UserWarning, match="Triton cannot run here"):
        assert lattice._triton_if_it_runs(device) is reference


def with_memory_for(monkeypatch, tokens):
    """Makes the encoder fail on a larger batch, and gives the list of such failures."""
    forward, failures = BiLstmEncoder.forward, []

    def limited(encoder, batch):
        if len(batch.words) > tokens:
            failures.append(len(batch.words))
            raise torch.OutOfMemoryError("CUDA out of memory")
        return forward(encoder, batch)

    monkeypatch.setattr(BiLstmEncoder, "forward", limited)
    return failures


def assert_tagged_alike(found, expected):
    assert any(record["spans"] for record in expected)
    for record, other in zip(found, expected, strict=True):
        assert record["spans"] == [pytest.approx(span, abs=1e-4) for span in other["spans"]]


def test_a_full_gpu_is_met_with_smaller_batches(monkeypatch, sample_dev):
    load_on_torch(monkeypatch)
    tagger = hpner.load("crf")
    expected = tagger.tag(sample_dev)
    failures = with_memory_for(monkeypatch, 600)
    assert_tagged_alike(tagger.tag(sample_dev), expected)
    assert failures


def test_a_transformer_meets_a_full_gpu_with_smaller_batches(monkeypatch, sample_dev, tmp_path):
    classifiers = pytest.importorskip("tests.classifiers")
    tagger = hpner.load(classifiers.save_classifier(tmp_path / "bert"))
    expected = tagger.tag(sample_dev[:100])
    kind, failures = classifiers.transformers.BertForTokenClassification, []
    forward = kind.forward

    def limited(model, input_ids, attention_mask):
        if input_ids.numel() > 300:
            failures.append(input_ids.numel())
            raise torch.OutOfMemoryError("CUDA out of memory")
        return forward(model, input_ids=input_ids, attention_mask=attention_mask)

    monkeypatch.setattr(kind, "forward", limited)
    assert_tagged_alike(tagger.tag(sample_dev[:100]), expected)
    assert failures


@pytest.mark.parametrize(
    "command", ["tag crf sample/dev.conll", "train sample --model crf --out out"]
)
def test_a_gpu_too_full_for_any_batch_gives_one_line(monkeypatch, tmp_path, command):
    monkeypatch.chdir(tmp_path)
    load_on_torch(monkeypatch)
    with_memory_for(monkeypatch, 0)
    result = run(*command.split())
    assert result.status == 1
    assert result.err.splitlines()[-1].startswith("hpner: the GPU has too little memory for this;")
