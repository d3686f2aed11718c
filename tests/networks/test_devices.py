"""Without a GPU, meta tensors stand in for one. They hold no values, so reading one back fails."""

import numpy as np
import pytest
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

from hpner.decoding.costs import Costs
from hpner.decoding.scoring import Scoring
from hpner.networks.config import NEURAL_MODELS
from hpner.networks.devices import choose_device
from hpner.system.errors import InputError
from hpner.training.features.trainers import FeatureRecipe, OnlineTrainer
from hpner.training.neural.trainer import Recipe, Trainer
from hpner.training.options import Options
from tests.examples import feature_network, initial_network, table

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


@pytest.mark.parametrize(("has_gpu", "expected"), [(True, "cuda"), (False, "cpu")])
def test_auto_takes_a_gpu_if_there_is_one(monkeypatch, has_gpu, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: has_gpu)
    assert choose_device("auto").type == expected
    assert choose_device("cpu").type == "cpu"


def test_cuda_without_a_gpu_is_refused(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match="no CUDA GPU"):
        choose_device("cuda")
