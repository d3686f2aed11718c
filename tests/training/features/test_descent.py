from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from hpner.networks.features.network import LinearNetwork
from hpner.training.dev_scorer import DevScorer
from hpner.training.features.descent import Descent, Vectors
from hpner.training.features.kernel import Step
from hpner.training.features.trainers import (
    FeatureRecipe,
    LbfgsTrainer,
    OnlineTrainer,
    feature_trainer,
)
from hpner.training.objectives.losses import negative_log_likelihood
from hpner.training.objectives.pieces import draw_cuts
from hpner.training.options import read_templates
from tests.examples import feature_network

CLIMB = Step(is_perceptron=False, rate=-1.0)


@pytest.fixture(params=[True, False], ids=["rich edges", "plain edges"])
def model(request, sample_dev):
    network, examples = feature_network(sample_dev[:8], rich_edges=request.param)
    network.weights.data.normal_(std=0.2, generator=torch.Generator().manual_seed(0))
    network.parts(network.weights.data).nodes[0] = 0
    return network, examples


def pieces_of(examples, length):
    packing = examples.text.packing
    return packing.cut_before(draw_cuts(packing, length, seed=0, epoch=0))


def loss_and_gradient(model, pieces, weights, step=CLIMB):
    network, examples = model
    descent = Descent(network, examples, np.ones(len(network.table.keys), np.float32))
    gradient = torch.zeros_like(weights)
    order = np.arange(len(pieces.lengths))
    return float(descent.one_by_one(pieces, order, step, Vectors(weights, gradient))), gradient


@pytest.mark.parametrize("length", [None, 2.5])
def test_the_compiled_gradient_matches_finite_differences(model, length):
    network, examples = model
    pieces, weights, step = pieces_of(examples, length), network.weights.data, 0.02
    gradient = loss_and_gradient(model, pieces, weights)[1]
    checked = 0
    for places in network.parts(torch.arange(len(weights))):
        places = places.flatten()
        for place in places[gradient[places].abs().argsort(descending=True)[:40:2]].tolist():
            nudge = torch.zeros_like(weights)
            nudge[place] = step
            up, down = (loss_and_gradient(model, pieces, weights + n)[0] for n in (nudge, -nudge))
            assert (up - down) / (2 * step) == pytest.approx(
                float(gradient[place]), rel=0.01, abs=0.01
            )
            checked += abs(gradient[place]) > 0.1
    assert checked >= 30


def test_the_lbfgs_gradient_with_its_penalty_matches_finite_differences(model):
    weights = model[0].weights
    trainer = LbfgsTrainer(*model, FeatureRecipe("lbfgs", 1, l2=2.0))
    trainer.objective()
    slope, direction = weights.grad.norm(), weights.grad / weights.grad.norm()
    weights.data += 0.01 * direction
    up = trainer.objective()
    weights.data -= 0.02 * direction
    assert float(up - trainer.objective()) / 0.02 == pytest.approx(float(slope), rel=0.01)


def test_the_loss_is_that_of_the_chain_which_decodes(model, sample_dev):
    network, examples = model
    lattice = network.decoder(examples.text).lattice(None, 0.0)
    gold = network.gold_path(sample_dev[:8], lattice.packing)
    loss = loss_and_gradient(model, examples.text.packing, network.weights.data)[0]
    assert loss == pytest.approx(float(negative_log_likelihood(lattice, gold).sum()), rel=1e-5)


@pytest.mark.parametrize("length", [None, 2.5])
@pytest.mark.parametrize("step", [Step(False, 0.01, 20.0), Step(True, 0.125, tick=0.1)])
def test_batches_of_one_piece_in_torch_move_the_weights_as_the_kernel_does(model, step, length):
    network, examples = model
    rates = np.random.default_rng(0).uniform(0.5, 1, len(network.table.keys)).astype(np.float32)
    descent, pieces = Descent(network, examples, rates), pieces_of(examples, length)
    order, results = np.arange(len(pieces.lengths))[::-1].copy(), []
    for run, groups in ((descent.one_by_one, order), (descent.in_batches, order[:, None])):
        weights = network.weights.data.clone()
        lag = torch.zeros_like(weights) if step.tick else None
        results.append((run(pieces, groups, step, Vectors(weights, weights, lag)), weights, lag))
    assert_close(*results, rtol=1e-4, atol=1e-4)
    assert (results[0][1] - network.weights).abs().max() > 0.01


@pytest.mark.parametrize("trainer", ["sgd", "averaged", "lbfgs"])
def test_the_batches_of_a_gpu_train_as_well_as_the_compiled_loop(sample_dev, monkeypatch, trainer):
    def dev_f1(device):
        network, examples = feature_network(sample_dev[:200], templates=read_templates("conll2002"))
        with monkeypatch.context() as patch:
            recipe = FeatureRecipe(trainer, 20 if trainer == "lbfgs" else 3, l2=0.05)
            training = feature_trainer(network, examples, recipe)
            patch.setattr(LinearNetwork, "device", torch.device(device))
            for epoch in range(recipe.epochs):
                training.run_epoch(epoch)
        return DevScorer(network, sample_dev).f1()

    assert dev_f1("cuda") == pytest.approx(dev_f1("cpu"), abs=0.05)


def test_a_piece_keeps_the_features_from_across_its_cut(sample_dev):
    sentence = replace(sample_dev[0], tokens=("Mrs", "Varga"), mentions=())
    another = replace(sentence, tokens=("Mrs", "Varga", "left"))
    model = feature_network([sentence, another, *sample_dev[:8]], templates=("word[-1]", "word[1]"))
    network, examples = model
    pieces = examples.text.packing.cut_before(np.ones(len(examples.gold), dtype=bool))
    varga_alone, weights = np.array([1]), network.weights.data
    descent = Descent(network, examples, np.ones(len(network.table.keys), np.float32))
    descent.one_by_one(pieces, varga_alone, Step(False, 1.0), Vectors(weights, weights))

    def score_of_o(*tokens):
        return network.read(network.index([replace(sentence, tokens=tokens)])).scores[1, 0]

    assert pieces.lengths.max() == 1
    assert score_of_o("Mrs", "unseen", "unseen") > score_of_o("Sir", "unseen", "unseen") == 0


def test_the_averaged_perceptron_is_the_mean_of_the_plain_ones_weights(model):
    network, examples = model
    start, packing = network.weights.data.clone(), examples.text.packing
    descent = Descent(network, examples, np.ones(len(network.table.keys), np.float32))
    weights, seen = start.clone(), []
    for epoch in range(2):
        generator = np.random.default_rng([0, epoch, 3])
        generator.integers(2**63)
        for piece in generator.permutation(len(packing.lengths)):
            descent.one_by_one(packing, piece[None], Step(True, 0.125), Vectors(weights, weights))
            seen.append(weights.clone())
    trainer = OnlineTrainer(network, examples, FeatureRecipe("averaged", 2))
    for epoch in range(2):
        trainer.run_epoch(epoch)
    assert_close(network.weights.data, torch.stack(seen).mean(dim=0))


def test_dropout_hides_its_share_of_features_and_scales_up_the_rest(sample_dev):
    network, examples = feature_network(sample_dev, templates=("word[0]", "word[-1]", "word[1]"))
    # A feature needs two sentences, so it can fire just once only in a part of the corpus.
    examples = examples.take(np.arange(0, len(sample_dev), 4))
    model = network, examples
    packing, zeros = examples.text.packing, network.weights.data
    whole, dropped = (
        network.parts(loss_and_gradient(model, packing, zeros, step)[1]).nodes
        for step in (CLIMB, CLIMB._replace(dropout=0.3))
    )
    is_lone = torch.from_numpy(np.bincount(examples.text.rows.ravel(), minlength=len(whole)) == 1)
    is_hidden = (dropped == 0).all(dim=1)
    assert is_hidden[is_lone].float().mean() == pytest.approx(0.3, abs=0.04)
    assert_close(0.7 * dropped[is_lone & ~is_hidden], whole[is_lone & ~is_hidden])
