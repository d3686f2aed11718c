import numpy as np
import pytest

from hpner.networks.config import NEURAL_MODELS
from hpner.text.mention_table import MentionTable
from hpner.training.options import Options
from tests.examples import initial_network


@pytest.mark.parametrize("model", NEURAL_MODELS)
def test_gold_mentions_survive_the_trip_through_a_path(model, sample_dev):
    network, gold = initial_network(sample_dev, Options(model)), MentionTable.of(sample_dev)
    packing = network.index(sample_dev).packing
    labels, widths = (column.numpy() for column in network.gold_path(sample_dev, packing))
    first, last = network.structure.mention_edges(labels, widths)
    types = np.array(network.config.types)[network.structure.label_types[labels[first]]]
    assert (last - first + 1).tolist() == gold.length.tolist()
    assert first.tolist() == (packing.offsets[gold.sentence] + gold.first).tolist()
    assert types.tolist() == gold.type.tolist()


def test_a_mention_over_the_cap_is_cut_for_training(sample_dev):
    network = initial_network(sample_dev, Options("semi-ssvm", max_width=3))
    _, widths = network.structure.paths(np.array([0]), np.array([7]))
    assert widths.tolist() == [0, 0, 3, 0, 0, 3, 1]
