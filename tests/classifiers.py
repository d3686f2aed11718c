"""A tiny Hugging Face token classifier with random weights, so that tests need no network."""

import string

import pytest
import torch

transformers = pytest.importorskip("transformers")

LABELS = ["O", "B-PER", "I-PER", "B-ORG", "I-ORG"]


def save_classifier(folder, labels=LABELS, kind="BertForTokenClassification"):
    letters = string.ascii_letters
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 64}
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        num_hidden_layers=1,
        num_attention_heads=1,
        id2label=dict(enumerate(labels)),
        initializer_range=0.5,
        **sizes,
    )
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        getattr(transformers, kind)(config).save_pretrained(folder)
    return folder
