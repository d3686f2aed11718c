import subprocess

import pytest
import torch

import hpner
from hpner.networks.config import PAPERS_MODELS, PRESETS
from hpner.networks.neural.vector_files import file_vectors
from hpner.system import files
from hpner.system.errors import InputError
from hpner.training.options import Options
from tests.cli.runner import run
from tests.examples import TINY_CORPUS, initial_network
from tests.processes import HPNER
from tests.torch_networks import network_of


def weights(tagger):
    return torch.cat([p.flatten() for p in tagger.model.trained.network.parameters()])


@pytest.mark.parametrize("model", PRESETS)
def test_every_model_learns_a_corpus_with_its_own_types(write, tmp_path, model):
    corpus = write(TINY_CORPUS)
    hpner.train(corpus, model=model, epochs=10, out=tmp_path / "out")
    tagger = hpner.load(tmp_path / "out")
    assert hpner.score(corpus, tagger.tag(hpner.read(corpus)))["overall"]["f1"] == 1
    assert [entry.epoch for entry in tagger.model.history] == [*range(1, 11)]


def test_one_epoch_still_teaches_the_costs(write):
    network = hpner.train(write(TINY_CORPUS), model="ssvm", epochs=1).model.trained.network
    assert network.output.shift_weight.abs().sum() > 0


def test_the_seed_alone_decides_the_weights(write):
    corpus = write(TINY_CORPUS)
    runs = [hpner.train(corpus, "semi-ssvm", epochs=2, seed=s, device="cpu") for s in (1, 1, 2)]
    assert torch.equal(weights(runs[0]), weights(runs[1]))
    assert not torch.equal(weights(runs[0]), weights(runs[2]))


def test_training_never_reads_the_test_split(write, tmp_path):
    write(TINY_CORPUS, "train.conll")
    write(b"\xff not even text", "test.conll")
    assert hpner.train(tmp_path, epochs=1).types == ("FIRM", "PER")


@pytest.mark.parametrize("model", [*PAPERS_MODELS, "semi-crf"])
def test_init_keeps_what_the_model_knew_of_shared_types(write, model):
    shipped = model.replace("semi-crf", "distilled")
    source = network_of(shipped)
    network = initial_network(hpner.read(write(TINY_CORPUS)), Options(model, init=shipped))
    assert network.config.types == ("FIRM", "PER")
    # PER is the last type of both, so it has the last label.
    assert torch.equal(
        network.output.neutral.weight[[0, -1]], source.output.neutral.weight[[0, -1]]
    )
    assert torch.equal(network.transitions[-2:, -2:], source.transitions[-2:, -2:])
    torch.testing.assert_close(network.encoder.state_dict(), source.encoder.state_dict())
    assert network.vectors is source.vectors


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Oslo B-LOC\n", "two sentences or more"),
        ("a O\n\n" * 5, "no mentions"),
        ("".join(f"a B-T{n}\n\n" for n in range(200)), "the limit is 100"),
    ],
    ids=["one sentence", "no mentions", "too many types"],
)
def test_a_corpus_that_cannot_be_learnt_is_refused(write, content, cause):
    with pytest.raises(InputError, match=cause):
        hpner.train(write(content))


@pytest.mark.parametrize("heading", ["", "2 3\n"], ids=["GloVe", "word2vec"])
def test_a_vector_file_serves_any_case_and_gives_zeros_for_other_words(write, heading):
    vectors = file_vectors(write(f"{heading}oslo 1 0 -1 \nu.s. 0 2 0\n", "vectors.txt"))
    assert vectors(["Oslo", "U.S.", "other"]).sign().tolist() == [[1, 0, -1], [0, 1, 0], [0, 0, 0]]


@pytest.mark.parametrize("row", ["b 1 2", "b 1 2 3 4", "b 1 x 3", "b 1 nan 3"])
def test_a_bad_row_of_vectors_is_named(write, row):
    with pytest.raises(InputError, match=r"vectors\.txt:2: expected a word and 3 numbers"):
        file_vectors(write(f"a 1 2 3\n{row}\n", "vectors.txt"))


def test_a_run_killed_and_resumed_gives_the_model_of_one_left_alone(write, tmp_path):
    command = ["train", write(TINY_CORPUS), "--model", "semi-ssvm", "--epochs", "45"]
    command += ["--device", "cpu", "--out"]
    killed, alone = tmp_path / "killed", tmp_path / "alone"
    with subprocess.Popen([*HPNER, *command, killed], stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Epoch 25/"))
        process.kill()
    assert not (killed / "model.json").exists()
    assert "going on after epoch" in run(*command, killed).err
    run(*command, alone)
    assert files.contents(killed) == files.contents(alone)  # the names hold the digests


def test_a_fine_tune_at_fixed_costs_is_warier_and_says_why_it_takes_no_costs(write):
    ambiguous = ("Quenby B-ORG\n\n" * 3 + "Quenby B-LOC\n\n" * 2) * 12

    def label(**costs):
        tagger = hpner.train(write(ambiguous), "semi-ssvm", init="semi-ssvm", epochs=4, **costs)
        with pytest.raises(InputError, match="trained at the fixed costs"):
            tagger.tag(["a"], cost={"ORG": 2})
        return [span["label"] for span in tagger.tag([["Quenby"]])[0]["spans"]]

    assert label(cost={"ORG": 1}) == ["ORG"]
    assert "ORG" not in label(cost={"ORG": 5}, other_cost=0.1)


def test_a_word_unseen_in_training_gets_its_pretrained_vector(write, tmp_path):
    vectors = write("annika 1 0\nsolveig 1 0\nleft 0 1\n", "vectors.txt")
    hpner.train(write(TINY_CORPUS), epochs=1, vectors=vectors, out=tmp_path / "out")
    seen, unseen = network_of(tmp_path / "out", "auto").vectors(["Annika", "Solveig"])
    assert unseen.any() and torch.equal(seen, unseen)
