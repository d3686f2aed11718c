import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import hpner
from hpner.networks.config import PAPERS_MODELS, PRESETS
from hpner.structs import Packing
from hpner.training.objectives.losses import losses
from hpner.training.objectives.pieces import draw_cuts
from hpner.training.options import Options
from tests.examples import TINY_CORPUS, initial_network


def packed(lengths):
    return Packing(np.array(lengths), torch.device("cpu"))


@given(st.lists(st.integers(1, 60), min_size=1, max_size=8), st.floats(1.5, 30), st.integers(0, 99))
def test_the_pieces_partition_each_sentence(lengths, piece_length, seed):
    sentences = packed(lengths)
    pieces = sentences.cut_before(draw_cuts(sentences, piece_length, seed, epoch=0))
    rebuilt = np.split(pieces.lengths, np.flatnonzero(~pieces.is_cut[:, 0])[1:])
    assert [each.sum() for each in rebuilt] == lengths
    assert pieces.lengths.min() >= 1
    assert pieces.is_cut[:, 1].tolist() == [*pieces.is_cut[1:, 0], False]
    assert all(abs(len(each) - max(1, each.sum() / piece_length)) <= 1 for each in rebuilt)


@pytest.mark.parametrize("piece_length", [1.5, 2.5, 5.5, 10.5])
def test_pieces_have_the_expected_mean_length(piece_length):
    sentences = packed(np.random.default_rng(0).integers(11, 40, size=5_000))
    pieces = sentences.cut_before(draw_cuts(sentences, piece_length, seed=0, epoch=0))
    assert pieces.lengths.mean() == pytest.approx(piece_length, rel=0.01)


def test_each_pass_cuts_afresh_and_any_gap_as_often_as_another():
    cuts = np.array([draw_cuts(packed([10]), 5.0, seed=0, epoch=n) for n in range(3_000)])
    assert cuts.mean(axis=0) == pytest.approx([0, *[1 / 9] * 9], abs=0.02)


@pytest.mark.parametrize("model", PRESETS)
def test_one_piece_a_sentence_is_plain_training(write, model):
    def weights(piece_length):
        tagger = hpner.train(
            write(TINY_CORPUS), model, epochs=2, device="cpu", piece_length=piece_length
        )
        return torch.cat([p.flatten() for p in tagger.model.trained.network.parameters()])

    plain = weights(None)
    assert torch.equal(plain, weights(5.0))
    assert not torch.equal(plain, weights(2.0))


@pytest.mark.parametrize("model", [*PAPERS_MODELS, "semi-crf"])
def test_the_encoder_reads_whole_sentences_and_only_its_output_is_cut(sample_dev, model):
    sentences = sample_dev[:4]
    network = initial_network(
        sample_dev, Options(model, init=model.replace("semi-crf", "distilled"))
    ).eval()
    text, outputs = network.index(sentences), []
    batch, gold = text.batch(np.arange(4)), network.gold_path(sentences, text.packing)
    network.encoder.register_forward_hook(lambda *call: outputs.append(call[2]))
    pieces = batch.packing.cut_before(np.ones(len(gold.labels), dtype=bool))
    whole, cut = (losses(network, batch, [gold], None, each) for each in (None, pieces))
    assert torch.equal(*outputs)
    assert whole.shape == cut.shape == (4,)
    assert cut.isfinite().all() and not torch.equal(whole, cut)
