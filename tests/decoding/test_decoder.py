import numpy as np
import pytest

from hpner.decoding.costs import Costs
from hpner.decoding.decoder import Decoder, Reading
from hpner.decoding.scoring import Scoring
from hpner.decoding.structures import SemiMarkov
from hpner.evaluation.measures.counts import count
from hpner.evaluation.measures.findings import judge
from hpner.networks.config import SHIPPED_MODELS
from hpner.networks.neural import kept_features
from hpner.structs import Lattice, Packing
from hpner.text import passages
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence
from tests.examples import table
from tests.torch_networks import network_of


@pytest.fixture(scope="module", params=SHIPPED_MODELS)
def network(request):
    return network_of(request.param, "auto")


def decode(network, sentences, *settings):
    return network.decoder(network.index(sentences)).mentions(*settings)


def test_no_result_depends_on_a_sentences_batch_or_padding(network, sample_dev):
    odd = [Sentence(("Oslo",)), Sentence(("x" * 300, "Kestrel", "\u200b", "東京") * 50)]
    sentences = passages.alone([*sample_dev[:30], *odd])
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
    network, gold = network_of(model, "auto"), MentionTable.of(sample_dev)
    neutral, wary = (
        count(judge(gold, decode(network, sample_dev, costs)).of_type(target))
        for costs in (None, Costs(target, 5, 0.01))
    )
    assert wary.fp < neutral.fp


def test_no_setting_leaves_a_trace_on_the_next(network, sample_dev):
    decoder = network.decoder(network.index(sample_dev[:40]))
    settings = [(None, 0.0), (None, 2.0)]
    if network.config.takes_costs:
        settings += [(Costs("ORG", 5), 0.0), (Costs("LOC", 5), 0.0), (Costs("LOC", 2), 1.0)]
    for costs, o_bias in [*settings, *settings]:
        fresh = decode(network, sample_dev[:40], costs, o_bias)
        assert decoder.mentions(costs, o_bias).score.tolist() == fresh.score.tolist()
        lattice = decoder.lattice(costs, o_bias)
        assert not (lattice.scores.requires_grad or lattice.transitions.requires_grad)


@pytest.mark.parametrize("model", ["ssvm", "semi-ssvm", "distilled"])
@pytest.mark.parametrize("scored", [["ORG"], ["ORG", "LOC"]])
def test_a_drag_decodes_fewer_sentences_and_gives_the_mentions_of_a_whole_decode(
    model, scored, sample_dev, monkeypatch
):
    network = network_of(model, "auto")
    decoder = network.decoder(network.index(sample_dev))
    random = np.random.default_rng(0)
    drawn = random.uniform([1, -4, 0], [8, 0, 8], (10, 3))
    drags = [Costs("ORG", false, 10**other, missed) for false, other, missed in drawn]
    drags += [Costs("ORG", 8, 0.0001), Costs("ORG", missed=8)]
    decoded_lengths, best_path = [], Lattice.best_path

    def counted_best_path(lattice):
        decoded_lengths.append(len(lattice.packing.lengths))
        return best_path(lattice)

    monkeypatch.setattr(Lattice, "best_path", counted_best_path)
    for o_bias in (0.0, -2.0):
        for costs in drags:
            whole = decoder.mentions(costs, o_bias)
            whole.score[~np.isin(whole.type, scored)] = np.nan
            dragged = decoder.mentions(costs, o_bias, scored=scored)
            assert dragged.rows_among(whole).tolist() == list(range(len(whole)))
            np.testing.assert_allclose(dragged.score, whole.score, atol=1e-6)
        assert decoded_lengths[-1] < 0.9 * len(sample_dev)


def test_costs_act_alike_on_a_long_text_whose_features_lie_in_a_file(sample_dev, monkeypatch):
    network = network_of("ssvm")
    expected = [decode(network, sample_dev, Costs(type_, 6)) for type_ in ("ORG", "LOC")]
    monkeypatch.setattr(kept_features, "MOST_TOKENS_IN_MEMORY", 100)
    decoder = network.decoder(network.index(sample_dev))
    for type_, in_memory in zip(("ORG", "LOC"), expected, strict=True):
        assert decoder.mentions(Costs(type_, 6)).score.tolist() == in_memory.score.tolist()


def test_a_text_read_chunk_by_chunk_decodes_as_one_that_is_held_whole(sample_dev, monkeypatch):
    monkeypatch.setattr(passages, "_CHUNK_TOKENS", 1_000)
    network, costs = network_of("distilled", "auto"), Costs("ORG", 3)
    whole = decode(network, sample_dev, costs)
    chunked = network.decoder(network.index_once(sample_dev)).mentions(costs)
    assert chunked.rows_among(whole).tolist() == list(range(len(whole)))
    np.testing.assert_allclose(chunked.score, whole.score, atol=1e-5)


def test_a_mention_over_the_cap_scores_0_and_one_of_another_type_has_no_score():
    reading = Reading(Packing(np.array([3])), np.zeros((3, 2)), np.zeros((3, 3)))
    decoder = Decoder(reading, SemiMarkov(1, 2), ["ORG"], Scoring())
    candidates = table((0, 1, "ORG"), (0, 2, "ORG"), (2, 2, "PER"))
    # There are 12 paths, and 2 of them begin with a mention of two tokens.
    np.testing.assert_allclose(decoder.scores_of(candidates, None, 0.0), [2 / 12, 0, np.nan])


@pytest.mark.parametrize("model", ["ssvm", "semi-ssvm"])
def test_a_cost_on_missed_mentions_buys_recall(model, sample_dev):
    network, gold = network_of(model, "auto"), MentionTable.of(sample_dev)
    neutral, eager = (
        count(judge(gold, decode(network, sample_dev, costs)).of_type("ORG"))
        for costs in (None, Costs("ORG", missed=6))
    )
    assert eager.tp > neutral.tp


def test_a_long_mention_can_score_as_high_as_a_short_one(network, sample_dev):
    mentions = decode(network, sample_dev)
    assert mentions.score[mentions.length >= 5].max() > 0.95
