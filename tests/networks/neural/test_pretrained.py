"""A backbone or a table of vectors must see the pieces that its tokenizer gives in running text."""

import json

import pytest
import safetensors.torch
import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, trainers

import hpner
from hpner.networks import hub
from hpner.networks.neural.pretrained import hub_vectors, pretrained_backbone
from hpner.networks.neural.vectors import as_in_running_text
from hpner.system.errors import InputError
from hpner.text.sentences import Sentence
from tests.classifiers import save_classifier, transformers
from tests.examples import TINY_CORPUS

TEXT = "Anna Berg , of Zenith's 1,200 São-Paulo offices ( 2024 ) left a word ."
WORDS = TEXT.split()
PARTS = Regex(r"'s|[^\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+|\s+")


def split_then_bytes(add_prefix_space):
    as_bytes = pre_tokenizers.ByteLevel(add_prefix_space=add_prefix_space, use_regex=False)
    return pre_tokenizers.Sequence([pre_tokenizers.Split(PARTS, "isolated"), as_bytes])


# Each family's normalizer and pre-tokenizer.
FAMILIES = {
    "bert": (normalizers.BertNormalizer(lowercase=False), pre_tokenizers.BertPreTokenizer()),
    "roberta": (None, pre_tokenizers.ByteLevel(add_prefix_space=False)),
    "modernbert": (normalizers.NFC(), pre_tokenizers.ByteLevel(add_prefix_space=False)),
    "qwen": (normalizers.NFC(), split_then_bytes(False)),
    "sentencepiece": (normalizers.NFKC(), pre_tokenizers.Metaspace()),
    "llama": (None, pre_tokenizers.Metaspace(prepend_scheme="first")),
    "gemma": (normalizers.Replace(" ", "▁"), pre_tokenizers.Split("▁", "merged_with_next")),
}


def tokenizer_of(family):
    """It knows each word both after a space and without one, so that the two differ."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.normalizer, tokenizer.pre_tokenizer = FAMILIES[family]
    trainer = trainers.BpeTrainer(special_tokens=["<pad>"], show_progress=False)
    tokenizer.train_from_iterator([f"a {TEXT}", *WORDS], trainer)
    return tokenizer


def in_running_text(tokenizer):
    return tokenizer.encode(f"a {TEXT}", add_special_tokens=False).ids[1:]


@pytest.mark.parametrize("family", FAMILIES)
def test_a_backbone_reads_the_pieces_of_the_running_text(family, tmp_path):
    tokenizer = tokenizer_of(family)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(tmp_path)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1}
    config = transformers.BertConfig(vocab_size=999, num_attention_heads=1, **sizes)
    transformers.BertModel(config).save_pretrained(tmp_path)
    seen = []

    def forward(ids, _mask):
        seen.extend(ids.flatten().tolist())
        return torch.zeros(*ids.shape, 1)

    pieces = pretrained_backbone(str(tmp_path)).pieces
    pieces.read([WORDS], forward, "mean", torch.device("cpu"), None)
    assert seen == in_running_text(tokenizer)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_words_vector_is_of_its_pieces_in_the_running_text(family, tmp_path, monkeypatch):
    tokenizer = tokenizer_of(family)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    weights = {"word_embeddings.weight": torch.randn(tokenizer.get_vocab_size(), 8)}
    safetensors.torch.save_file(weights, tmp_path / "model.safetensors")
    monkeypatch.setattr(hub, "download", lambda _name, file, _what: str(tmp_path / file))
    [table] = hub_vectors("some/model").tables
    assert [piece for word in WORDS for piece in table._pieces(word)] == in_running_text(tokenizer)


def test_a_space_that_transformers_would_put_inside_a_word_goes_before_it():
    tokenizer = tokenizer_of("qwen")
    expected = in_running_text(tokenizer)
    tokenizer.pre_tokenizer = split_then_bytes(True)
    mended = Tokenizer.from_str(as_in_running_text(tokenizer.to_str()))
    assert [piece for word in WORDS for piece in mended.encode(word).ids] == expected


@pytest.mark.parametrize("family", ["bert", "sentencepiece", "roberta"])
def test_a_tokenizer_that_was_right_keeps_its_bytes_and_so_its_runs_keys(family):
    tokenizer = tokenizer_of(family)
    if family == "roberta":  # as transformers loads it for a backbone
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    assert as_in_running_text(tokenizer.to_str()) == tokenizer.to_str()


def test_xlnet_which_has_no_limit_on_positions_is_a_backbone(write, tmp_path):
    folder = save_classifier(tmp_path / "xlnet")
    config = transformers.XLNetConfig(vocab_size=200, d_model=16, n_layer=1, n_head=1, d_inner=16)
    transformers.XLNetModel(config).save_pretrained(folder)
    short, long = Sentence(("Annika",)), Sentence(("Quenby", "left") * 200)
    backbone, cpu = pretrained_backbone(str(folder)), torch.device("cpu")
    padded = backbone.frozen([short, long], cpu)
    assert len(padded) == 401
    torch.testing.assert_close(padded[:1], backbone.frozen([short], cpu), atol=2e-3, rtol=0)

    hpner.train(write(TINY_CORPUS), "crf", backbone=folder, epochs=15, out=tmp_path / "out")
    gold = hpner.read(write(TINY_CORPUS))
    assert hpner.score(gold, hpner.load(tmp_path / "out").tag(gold))["overall"]["f1"] == 1


def test_a_model_with_only_a_slow_tokenizer_is_refused_with_that_cause(write, tmp_path):
    folder = save_classifier(tmp_path / "bertweet")
    (folder / "tokenizer.json").unlink()
    write("a 1\nb 1\n", "bertweet/vocab.txt")
    write("a b 1\n", "bertweet/bpe.codes")
    write(json.dumps({"tokenizer_class": "BertweetTokenizer"}), "bertweet/tokenizer_config.json")
    for load in (hpner.load, pretrained_backbone):
        with pytest.raises(InputError, match="its BertweetTokenizer has no fast version"):
            load(str(folder))
