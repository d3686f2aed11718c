from collections import Counter

import numpy as np
import pytest
import torch

from hpner.training.objectives.losses import draw_costs, losses
from hpner.training.objectives.soft_labels import SoftLabels
from hpner.training.options import Options
from tests.examples import initial_network, table

RIVALS = [
    (0, 0, "LOC", 0.25),
    (0, 1, "LOC", 0.1),
    (0, 1, "ORG", 0.6),
    (1, 1, "PER", 0.3),
    (5, 6, "PER", 1.0),
    (9, 9, "ORG", 0.02),
]


def test_each_mention_is_drawn_as_often_as_it_is_likely_and_none_overlap():
    labels, generator = SoftLabels(table(*RIVALS), np.array([0, 20])), np.random.default_rng(0)
    draws = [drawn for _ in range(500) for drawn in labels.draws(generator)]
    assert all((drawn.first[1:] > drawn.last[:-1]).all() for drawn in draws)
    counts = Counter(score for drawn in draws for score in drawn.score.tolist())
    for *_, score in RIVALS:
        assert counts[score] / len(draws) == pytest.approx(score, abs=0.02)


@pytest.mark.parametrize("is_cut", [False, True])
def test_the_loss_of_several_golds_is_the_mean_of_their_own(sample_dev, is_cut):
    network, sentences = initial_network(sample_dev, Options("semi-crf")).eval(), sample_dev[:6]
    text, generator = network.index(sentences), np.random.default_rng(0)
    batch, tokens = text.batch(np.arange(6)), text.packing.offsets[-1]
    golds = [network.gold_path(sentences, text.packing), network.path_of(table(), text.packing)]
    costs = draw_costs(generator, 4, 6, torch.device("cpu"))
    pieces = batch.packing.cut_before(generator.random(tokens) < 0.2) if is_cut else None
    apart = [losses(network, batch, [gold], costs, pieces) for gold in golds]
    assert not torch.allclose(*apart)
    torch.testing.assert_close(losses(network, batch, golds, costs, pieces), sum(apart) / 2)
