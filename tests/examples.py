"""Small inputs that several test files use."""

import torch
from hypothesis import strategies as st

from hpner.models import catalog
from hpner.networks.storage import checkpoints
from hpner.text.mention_table import MentionTable
from hpner.text.schemes import mentions_from_tags, parse_tag
from hpner.text.sentences import Mention, Sentence
from hpner.training import feature_runs
from hpner.training.options import Options
from hpner.training.runs import Data, Run

TAGS = ["O", "O", "B-ORG", "I-ORG", "B-PER", "I-PER", "I-LOC"]
TINY_CORPUS = (
    "Zorblat B-FIRM\nWorks I-FIRM\nhired O\nAnnika B-PER\n. O\n\n"
    "Annika B-PER\nleft O\nQuenby B-FIRM\n. O\n\n"
) * 15
ODD_TOKENS = ["<img src=x>", "**a**", "=1+1", ":smile:", "$x$"]
ODD_TYPE = "<b>**T**:smile:"
ODD_CORPUS = "".join(f"{token}\tB-{ODD_TYPE}\n" for token in ODD_TOKENS)


def tagged(tags):
    tokens = tuple(f"w{index}" for index in range(len(tags)))
    return Sentence(tokens, mentions_from_tags([parse_tag(tag) for tag in tags]))


def surfaces(sentences):
    return [
        (" ".join(s.tokens[m.first : m.last + 1]), m.type) for s in sentences for m in s.mentions
    ]


def table(*mentions):
    """One sentence's mentions, each as (first, last, type) or with a score too."""
    return MentionTable.of([Sentence(("w",) * 20, tuple(Mention(*m) for m in mentions))])


@st.composite
def gold_and_predicted_tags(draw):
    lengths = draw(st.lists(st.integers(1, 9), min_size=1, max_size=6))
    sides = [[st.lists(st.sampled_from(TAGS), min_size=n, max_size=n) for n in lengths]] * 2
    return [[draw(sentence) for sentence in side] for side in sides]


def initial_network(sentences, options):
    start = (
        checkpoints.read(catalog.folder_of(options.init))
        if options.init
        else checkpoints.shipped_vectors()
    )
    return Run(Data("test", sentences, sentences), options, start).initial_network()


def feature_network(sentences, device="cpu", **options):
    run = Run(Data("test", sentences, sentences), Options("feature-crf", **options), None)
    return feature_runs.set_up(run, sentences, torch.device(device))


def named_spans(record):
    """The text and type of each span in a record that `tag` gave."""
    return [
        (record["text"][span["start"] : span["end"]], span["label"]) for span in record["spans"]
    ]
