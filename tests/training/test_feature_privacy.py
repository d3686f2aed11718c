"""What someone who holds a feature model's checkpoint can read back from its keys."""

import shutil
import string
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
import torch
from hypothesis import given
from hypothesis import strategies as st

import hpner
from hpner.corpus.splits import Corpus
from hpner.networks.features.observations import Observations
from hpner.networks.storage.card import MEMBERS_FOLDER
from hpner.networks.storage.weights import load
from hpner.text.sentences import Mention, Sentence
from hpner.training import feature_runs
from hpner.training.options import TEMPLATE_SETS, TRAINERS, Options, read_templates
from hpner.training.runs import Run
from tests.cli.runner import run
from tests.examples import feature_network

CPU = torch.device("cpu")
OLDER = Path(__file__).parents[1] / "store/examples/1/models/my-feature-crf"
TEXTS = [
    "Annika met Bruno today",
    "Annika met Carla here",
    "Bruno called Carla today",
    "Carla called Annika here",
    *["today Xqzvy met Annika"] * 3,
]
COMMON = ["Oslo", "Bank", "of", "the"]
# Pairs of words that are alike would enrol an affix or a shape, if two sentences were enough.
RARE = ["Oslofjord", "Oslobanken", "oslo", "OSLO", "offer", "office", "1999", "2004", "X-2", "?"]


def conll(texts):
    def line(word):
        return f"{word} {'B-PER' if word[0].isupper() else 'O'}\n"

    return "\n".join("".join(map(line, text.split())) for text in texts)


@pytest.fixture
def corpus(write):
    write(conll(TEXTS[:2]), "people/dev.conll")
    return write(conll(TEXTS), "people/train.conll").parent


def stored_keys(folder):
    (path,) = folder.glob("vectors-*.safetensors")
    return safetensors.numpy.load_file(path)["keys"]


def confirmed(keys, template, guesses):
    """The guesses, each some words, whose last word has a stored key for the template."""
    if not guesses:
        return []
    observations = Observations([Sentence(guess) for guess in guesses], [template], CPU)
    ((found, choice),) = observations._keys()
    last_words = observations.packing.offsets[1:] - 1
    is_stored = np.isin(found[choice][last_words], keys)
    return [guess for guess, stored in zip(guesses, is_stored, strict=True) if stored]


def spelt_back(keys):
    """The first five letters of words, found one letter at a time."""
    starts = list(string.ascii_uppercase)
    for size in range(2, 6):
        guesses = [(start + letter,) for start in starts for letter in string.ascii_lowercase]
        starts = [word for (word,) in confirmed(keys, f"prefix{size}[0]", guesses)]
    return set(starts)


@pytest.mark.parametrize(
    "command",
    [
        ["train", "--model", "feature-crf"],
        ["train", "--model", "feature-crf", "--l2", "cv"],
        ["train", "--model", "perceptron", "--rich-edges"],
        ["sweep", "--model", "perceptron", "--members", 2, "--workers", 1],
    ],
    ids=["plain", "cross-validated", "rich edges", "bootstrap"],
)
def test_a_name_in_copies_of_one_sentence_cannot_be_spelt_back(corpus, tmp_path, command):
    assert run(*command, corpus, "--epochs", 1, "--out", tmp_path / "out").status == 0
    assert spelt_back(stored_keys(tmp_path / "out")) == {"Annik", "Bruno", "Carla"}


def test_only_the_word_pairs_that_two_sentences_share_can_be_read_back(corpus, tmp_path):
    hpner.train(corpus, "feature-crf", epochs=1, out=tmp_path / "out")
    words = {word for text in TEXTS for word in text.split()}
    guesses = [(first, second) for first in words for second in words]
    pairs = confirmed(stored_keys(tmp_path / "out"), "lower[-1] lower[0]", guesses)
    assert pairs == [("Annika", "met")]


@pytest.mark.parametrize("name", TEMPLATE_SETS)
@given(
    st.lists(st.lists(st.sampled_from([*COMMON, None]), min_size=1, max_size=6), max_size=8),
    st.permutations(RARE),
)
def test_swapping_rare_words_leaves_the_stored_table_the_same(name, frames, shuffled):
    def table(rare_words):
        unused = list(rare_words)
        sentences = [Sentence(tuple(COMMON)), Sentence(tuple(COMMON[::-1]))]
        for frame in frames:
            tokens = [word or (unused.pop() if unused else "of") for word in frame]
            sentences.append(Sentence(tuple(tokens)))
        labelled = [replace(sentence, mentions=(Mention(0, 0, "X"),)) for sentence in sentences]
        network, _ = feature_network(labelled, templates=read_templates(name), rich_edges=True)
        return network.table

    one, other = table(RARE), table(shuffled)
    for part in ("keys", "pairs", "edge_starts", "edge_pairs"):
        assert np.array_equal(getattr(one, part), getattr(other, part))


def test_the_keys_stay_sorted_when_init_adds_another_models(corpus, write, tmp_path):
    hpner.train(corpus, "feature-crf", epochs=1, out=tmp_path / "source")
    write(conll(["Dagny left"]), "other/dev.conll")
    other = write(conll(["Dagny left", "Dagny came", "Emeka came"]), "other/train.conll").parent
    options = ["--model", "feature-crf", "--init", tmp_path / "source", "--out", tmp_path / "out"]
    assert "earlier release" not in run("train", other, *options).err
    keys = stored_keys(tmp_path / "out")
    assert keys.tolist() == sorted(keys.tolist())
    assert spelt_back(keys) == {"Annik", "Bruno", "Carla", "Dagny"}


def test_init_from_an_older_checkpoint_brings_no_key_along_and_says_so(corpus, tmp_path):
    options = ["--model", "feature-crf", "--init", OLDER, "--out", tmp_path / "adapted"]
    assert "from an earlier release" in run("train", corpus, *options).err
    adapted = load(tmp_path / "adapted", "cpu").network
    train = hpner.read(corpus / "train.conll")
    fresh, _ = feature_network(train, templates=adapted.config.templates, rich_edges=True)
    for part in ("keys", "pairs", "edge_starts", "edge_pairs"):
        assert np.array_equal(getattr(adapted.table, part), getattr(fresh.table, part))


def test_an_older_checkpoint_still_gives_its_weights_to_the_features_that_are_kept(corpus):
    adapting = Run.prepare(Corpus.open(corpus), Options("feature-crf", init=str(OLDER)))
    adapted, _ = feature_runs.set_up(adapting, adapting.data.train, CPU)

    def scores_of_o_and_per(network):
        """PER is the last type of both, so it has the last two tags."""
        text = network.index([Sentence(("Annika", "met", "Annika"))])
        reading = network.read_tags(text, network.weights.data)
        per_to_o = reading.edges.padded()[1, reading.edges.columns[-2, 0]]
        return reading.scores[:, [0, -2, -1]], per_to_o

    before = scores_of_o_and_per(load(OLDER, "cpu").network)
    assert all(part.abs().sum() > 0 for part in before)
    torch.testing.assert_close(scores_of_o_and_per(adapted), before)


def test_a_sweep_goes_on_from_its_own_runs_but_not_from_an_older_one(corpus, tmp_path):
    options = [corpus, "--model", "feature-crf", "--workers", 1, "--out", tmp_path / "out"]
    assert run("sweep", *options, "--members", 2).status == 0
    assert run("sweep", *options, "--members", 2).status == 0
    shutil.copytree(OLDER, tmp_path / "out" / MEMBERS_FOLDER / "seed2")
    result = run("sweep", *options, "--members", 3)
    assert result.status and "from an earlier release" in result.err


@pytest.mark.parametrize("rich_edges", [False, True])
@pytest.mark.parametrize(
    ("model", "trainer"), [(model, each) for model in TRAINERS for each in TRAINERS[model]]
)
def test_a_corpus_that_leaves_no_feature_still_trains_and_tags(
    write, tmp_path, model, trainer, rich_edges
):
    corpus = write(conll(["Annika left"] * 3))
    options = {"trainer": trainer, "rich_edges": rich_edges, "epochs": 2}
    hpner.train(corpus, model, out=tmp_path / "out", **options)
    assert stored_keys(tmp_path / "out").tolist() == [0]
    assert len(hpner.load(tmp_path / "out").tag("Annika left.")) == 1
