import numpy as np
import pytest

import hpner
from hpner.decoding.costs import Costs
from hpner.evaluation.measures.counts import count
from hpner.evaluation.measures.findings import judge
from hpner.networks.config import NEURAL_MODELS, SHIPPED_MODELS
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence
from hpner.training.options import Options
from tests.examples import initial_network


@pytest.fixture(scope="module", params=SHIPPED_MODELS)
def network(request):
    return hpner.load(request.param).model.trained.network


def decode(network, sentences, *settings):
    return network.decoder(network.index(sentences)).mentions(*settings)


def test_no_result_depends_on_a_sentences_batch_or_padding(network, sample_dev):
    odd = [Sentence(("Oslo",)), Sentence(("x" * 300, "Kestrel", "\u200b", "東京") * 50)]
    sentences = [*sample_dev[:30], *odd]
    together = decode(network, sentences).onto(sentences)
    for sentence, expected in zip(sentences, together, strict=True):
        alone, expected = decode(network, [sentence]), MentionTable.of([expected])
        for column in ("first", "last", "type"):
            assert getattr(alone, column).tolist() == getattr(expected, column).tolist()
        assert np.allclose(alone.score, expected.score, atol=1e-4)


def test_a_sentence_of_1238_tokens_is_tagged_to_its_end(network, sample_dev):
    tokens = tuple(token for sentence in sample_dev for token in sentence.tokens)[:1238]
    mentions = decode(network, [Sentence(tokens)])
    assert mentions.last.max() > 1150
    assert ((mentions.score > 0) & (mentions.score <= 1)).all()


def test_raising_the_o_bias_never_tags_more_tokens(network, sample_dev):
    decoder = network.decoder(network.index(sample_dev))
    tagged = [decoder.mentions(None, bias).length.sum() for bias in (-4, -1, 0, 1, 4)]
    assert tagged == sorted(tagged, reverse=True)
    assert tagged[0] > tagged[-1]


@pytest.mark.parametrize("model", ["ssvm", "semi-ssvm"])
@pytest.mark.parametrize("target", ["ORG", "LOC"])
def test_a_higher_cost_makes_fewer_false_mentions_of_its_type(model, target, sample_dev):
    network, gold = hpner.load(model).model.trained.network, MentionTable.of(sample_dev)
    neutral, wary = (
        count(judge(gold, decode(network, sample_dev, costs)).of_type(target))
        for costs in (None, Costs(target, 5, 0.01))
    )
    assert wary.fp < neutral.fp


@pytest.mark.parametrize("model", NEURAL_MODELS)
def test_gold_mentions_survive_the_trip_through_a_path(model, sample_dev):
    network = initial_network(sample_dev, Options(model))
    path = network.gold_path(sample_dev, network.index(sample_dev).packing)
    first, last = network.structure.mention_edges(*(column.numpy() for column in path))
    assert (last - first + 1).tolist() == MentionTable.of(sample_dev).length.tolist()


def test_a_mention_over_the_cap_is_cut_for_training(sample_dev):
    network = initial_network(sample_dev, Options("semi-ssvm", max_width=3))
    _, widths = network.structure.paths(np.array([0]), np.array([7]))
    assert widths.tolist() == [0, 0, 3, 0, 0, 3, 1]


@pytest.mark.parametrize("model", ["ssvm", "semi-ssvm"])
def test_a_cost_on_missed_mentions_buys_recall(model, sample_dev):
    network, gold = hpner.load(model).model.trained.network, MentionTable.of(sample_dev)
    neutral, eager = (
        count(judge(gold, decode(network, sample_dev, costs)).of_type("ORG"))
        for costs in (None, Costs("ORG", missed=6))
    )
    assert eager.tp > neutral.tp


def test_a_long_mention_can_score_as_high_as_a_short_one(network, sample_dev):
    mentions = decode(network, sample_dev)
    assert mentions.score[mentions.length >= 5].max() > 0.95
