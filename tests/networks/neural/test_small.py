import os
import subprocess
import sys

import pytest
import torch

from hpner.networks.neural.pretrained import pretrained_backbone
from hpner.networks.neural.small.backbone import SmallBackbone
from hpner.networks.neural.small.cased_pieces import CASE_STRIDE
from hpner.networks.neural.tuned import TunedBackbone
from hpner.networks.storage.weights import pack_backbone, unpack_backbone
from hpner.system.errors import InputError
from hpner.text.passages import alone
from hpner.text.sentences import Sentence
from tests.classifiers import save_classifier, transformers
from tests.torch_networks import network_of

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory):
    folder = save_classifier(tmp_path_factory.mktemp("bert"), kind="BertModel")
    config = transformers.BertConfig.from_pretrained(folder, initializer_range=0.2)
    config.num_hidden_layers, config.num_attention_heads = 2, 2
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        transformers.BertModel(config).save_pretrained(folder)
    return pretrained_backbone(str(folder))


@pytest.fixture(scope="module")
def shipped():
    return network_of("distilled").vectors


def error(found, expected):
    return float((found - expected).norm() / expected.norm())


@torch.no_grad()
def test_a_converted_bert_reads_as_transformers_does(pretrained, sample_dev):
    theirs, ours = TunedBackbone.of(pretrained), SmallBackbone.of(pretrained)
    runs = ours.runs(alone(sample_dev[:20]))
    expected = theirs.read(theirs.build(CPU, torch.float32), runs, CPU)
    assert error(ours.read(ours.trainable(CPU).eval(), runs, CPU), expected) < 0.03
    assert error(ours.read(ours.reader(CPU), runs, CPU), expected) < 0.04


@torch.no_grad()
def test_onnx_runtime_reads_the_shipped_encoder_as_torch_does(shipped, sample_dev):
    runs = shipped.runs(sample_dev[:40])
    expected = shipped.read(shipped.trainable(CPU).eval(), runs, CPU)
    assert error(shipped.read(shipped.reader(CPU), runs, CPU), expected) < 0.1


def test_a_windows_vectors_depend_on_no_other_window_and_not_on_the_threads(shipped, sample_dev):
    text, threads = alone(sample_dev[:30]), torch.get_num_threads()
    apart = torch.cat([shipped.frozen([sentence], CPU) for sentence in text])
    torch.set_num_threads(3)
    try:
        assert torch.equal(shipped.frozen(text, CPU), apart)
    finally:
        torch.set_num_threads(threads)


def test_a_words_case_is_told_beside_the_same_pieces(shipped):
    forms = [shipped.pieces.pieces_of(word) for word in ("ipod", "IPOD", "Ipod", "iPod")]
    assert len({tuple(piece % CASE_STRIDE for piece in form) for form in forms}) == 1
    assert len({form[0] // CASE_STRIDE for form in forms}) == 4


def test_training_and_storing_again_loses_nothing_more(pretrained):
    small = SmallBackbone.of(pretrained)
    again = unpack_backbone(pack_backbone(small.with_weights_of(small.trainable(CPU))), "again")
    assert type(again) is SmallBackbone and again.weights.keys() == small.weights.keys()
    for name, tensor in small.weights.items():
        torch.testing.assert_close(again.weights[name], tensor, rtol=1e-6, atol=0)


def test_a_sentence_past_the_positions_has_a_vector_for_each_word(shipped):
    vectors = shipped.frozen([Sentence(("Ilse", "x" * 90, "\u200b") * 300)], CPU)
    assert vectors.shape[0] == 900 and vectors.float().abs().sum(dim=1).min() > 1


def test_a_student_of_another_architecture_is_refused(tmp_path):
    folder = save_classifier(tmp_path / "other", kind="BertModel")
    transformers.BertConfig.from_pretrained(folder, hidden_act="relu").save_pretrained(folder)
    with pytest.raises(InputError, match="must be a plain BERT"):
        SmallBackbone.of(pretrained_backbone(str(folder)))


def test_the_shipped_student_needs_no_transformers_and_leaves_no_telemetry(tmp_path):
    script = """if True:
        import os, sys
        sys.modules["transformers"] = None
        import hpner
        [record] = hpner.load("distilled", "cpu").tag("Anna Berg flew to Oslo.")
        assert [span["label"] for span in record["spans"]] == ["PER", "LOC"]
        assert "onnxruntime" in sys.modules and os.environ["ORT_DISABLE_TELEMETRY"] == "1"
    """
    kept = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    places = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], env=kept | places, check=True)
    assert not list(tmp_path.rglob("*onnxruntime*"))
