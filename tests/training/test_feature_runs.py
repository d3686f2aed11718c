import json
import re

import numpy as np
import pytest
import torch

import hpner
from hpner.corpus.documents import folds
from hpner.corpus.splits import Corpus
from hpner.networks.storage.card import read_card
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.text.sentences import Sentence
from hpner.training import feature_runs
from hpner.training.options import PAPERS_L2_VALUES, TRAINERS, Options
from hpner.training.runs import Run
from tests.cli.runner import run
from tests.examples import TINY_CORPUS, feature_network

METHODS = [(model, trainer) for model, trainers in TRAINERS.items() for trainer in trainers]
# Only the part of speech tells the name from the verb.
WITH_POS = 5 * "".join(
    f"Bill NNP B-PER\n{word} RB O\n\nBill VB O\n{word} RB O\n\n{word} RB O\n\n"
    for word in ("now", "then", "too")
)


@pytest.mark.parametrize("rich_edges", [False, True])
@pytest.mark.parametrize(("model", "trainer"), METHODS)
def test_each_trainer_learns_the_sample_and_its_checkpoint_tags_alike(
    tmp_path, sample_dev, model, trainer, rich_edges
):
    options = {
        "trainer": trainer,
        "rich_edges": rich_edges,
        "epochs": 30 if trainer == "lbfgs" else 8,
    }
    tagger = hpner.train(locations.SAMPLE_CORPUS, model, out=tmp_path / "out", **options)
    records = tagger.tag(sample_dev)
    assert hpner.score(sample_dev, records)["overall"]["f1"] > 0.6
    assert hpner.load(tmp_path / "out").tag(sample_dev) == records
    assert len({span["score"] for record in records for span in record["spans"]}) > 50


def test_a_checkpoint_holds_no_word_of_its_corpus(write, tmp_path):
    hpner.train(write(TINY_CORPUS), "feature-crf", epochs=1, out=tmp_path / "out")
    assert not any(b"orblat" in path.read_bytes() for path in (tmp_path / "out").iterdir())


def test_rich_edges_have_weights_for_the_pairs_seen_with_a_feature_and_no_others(write):
    sentences = hpner.read(write("a B-X\nb I-X\n\na O\nb B-X\n\nb O\nc O\n\nc O\n"))
    network, _ = feature_network(sentences, templates=("word[0]",), rich_edges=True)
    table = network.table
    o, begin, inside = range(3)
    by_row = np.split(table.pairs[table.edge_pairs], table.edge_starts[1:-1])
    rows = network.index([Sentence(("a", "b", "c"))]).rows.ravel()
    assert [by_row[row].tolist() for row in rows] == [[], [[o, begin], [begin, inside]], [[o, o]]]


def test_a_score_is_the_probability_of_exactly_that_mention(write):
    sentences = hpner.read(write("a B-X\nb O\n\nb O\na O\n"))
    network, _ = feature_network(sentences, templates=("word[0]",))
    text = network.index(sentences[:1])
    nodes = network.parts(network.weights.data).nodes
    nodes[text.rows.ravel()] = torch.tensor([[1, 6, 1], [3, 1, 2]]).log()
    mentions = network.decoder(text).mentions()
    # The paths OO, OB, BO, BB and BI weigh 3, 1, 18, 6 and 12.
    assert (mentions.last.tolist(), mentions.score.tolist()) == ([0], [(18 + 6) / 40])


def test_a_column_is_used_where_there_is_one_and_then_needed(write, tmp_path):
    out = tmp_path / "out"
    tagger = hpner.train(write(WITH_POS), "feature-crf", templates="conll2002", out=out)
    assert tagger.model.history[-1].dev_f1 == 1
    unlabelled = run("tag", out, write("Bill NNP\nnow RB\n\nBill VB\nnow RB\n", "new.txt")).out
    assert [len(json.loads(line)["spans"]) for line in unlabelled.splitlines()] == [1, 0]
    result = run("tag", out, write(TINY_CORPUS, "plain.conll"))
    assert result.status and "plain.conll: this model needs a part-of-speech column" in result.err
    with pytest.raises(InputError, match="needs a part-of-speech column"):
        tagger.tag("Bill now")


def test_templates_whose_column_is_absent_are_left_out_aloud(write, tmp_path):
    options = ["--model", "perceptron", "--templates", "biomedical", "--out", tmp_path / "out"]
    said = run("train", write(TINY_CORPUS), *options).err
    assert "no part-of-speech or chunk column, so 15 of the 49 templates are left out" in said
    assert "no dev split, so a tenth of its documents are held out" in said
    assert hpner.load(tmp_path / "out").tag("Annika left Quenby.")[0]["spans"][0]["label"] == "PER"


def test_a_printed_set_of_templates_can_be_edited_and_a_slip_is_named(write, tmp_path):
    text = run("templates").out
    options = ["--model", "feature-crf", "--epochs", 1, "--out", tmp_path / "out", "--templates"]
    result = run("train", write(TINY_CORPUS), *options, write(f"{text}word(3)\n", "mine.txt"))
    assert result.status and f"mine.txt:{len(text.splitlines()) + 1}: " in result.err
    run("train", write(TINY_CORPUS), *options, write(f"{text}word[3]\n", "mine.txt"))
    assert read_card(tmp_path / "out").network.templates[-1] == "word[3]"


def test_cross_validation_keeps_the_best_of_the_papers_values(tmp_path):
    options = ["--model", "feature-crf", "--trainer", "lbfgs", "--epochs", 15, "--l2", "cv"]
    said = run("train", locations.SAMPLE_CORPUS, *options, "--out", tmp_path / "out").err
    f1s = {float(l2): float(f1) for f1, l2 in re.findall(r"([\d.]+) at ([\d.]+)", said)}
    assert tuple(f1s) == PAPERS_L2_VALUES and len(set(f1s.values())) > 1
    assert f1s[read_card(tmp_path / "out").training.l2] == max(f1s.values())


def test_folds_hold_each_document_out_once(sample_dev):
    parts = list(folds(sample_dev, 4))
    assert sorted(s.line for _, held in parts for s in held) == [s.line for s in sample_dev]
    assert not any({s.document for s in a} & {s.document for s in b} for a, b in parts)


@pytest.mark.parametrize("trainer", TRAINERS["feature-crf"])
def test_a_larger_l2_penalty_leaves_smaller_weights(write, trainer):
    weak, strong = (
        hpner.train(write(TINY_CORPUS), "feature-crf", trainer=trainer, l2=l2).model.trained.network
        for l2 in (0.005, 10)
    )
    assert strong.weights.norm() < 0.7 * weak.weights.norm()


def test_rich_edges_that_would_not_fit_are_refused_with_the_size_and_the_way_out(write, tmp_path):
    tags = np.random.default_rng(0).integers(100, size=(2_000, 20))
    text = "\n".join("".join(f"w{tag} B-T{tag}\n" for tag in sentence) for sentence in tags)
    for split in ("train", "dev"):
        write(text, f"many/{split}.conll")
    options = ["--model", "feature-crf", "--rich-edges", "--out", tmp_path / "out"]
    result = run("train", tmp_path / "many", *options)
    assert result.status and "Epoch" not in result.err
    assert re.search(r"100 types.*would take 3\.\d GB.*is 2 GB; drop --rich-edges", result.err)


def test_init_keeps_what_a_feature_model_knew_of_shared_types(write, tmp_path, sample_dev):
    options = {"rich_edges": True, "epochs": 3, "out": tmp_path / "source"}
    source = hpner.train(locations.SAMPLE_CORPUS, "feature-crf", **options)
    adapting = Run.prepare(
        Corpus.open(write(TINY_CORPUS)), Options("perceptron", init=str(options["out"]))
    )
    adapted, _ = feature_runs.set_up(adapting, adapting.data.train, torch.device("cpu"))
    assert adapted.config.types == ("FIRM", "PER")

    def scores_of_o_and_per(network):
        """PER is the last type of both, so it has the last two tags."""
        shared, ends = [0, -2, -1], [0, -3, -2, -1]
        reading = network.cpu().read_tags(network.cpu().index(sample_dev), network.weights.data)
        edges = reading.edges.padded()[:, reading.edges.columns[shared][:, shared]]
        return reading.scores[:, shared], edges, reading.transitions[ends][:, ends]

    before, after = map(scores_of_o_and_per, (source.model.trained.network, adapted))
    assert all(part.abs().sum() > 0 for part in before)
    torch.testing.assert_close(after, before)


def test_an_ensemble_of_feature_models_votes_and_one_too_large_is_refused(tmp_path, sample_dev):
    options = [locations.SAMPLE_CORPUS, "--model", "perceptron", "--epochs", 2, "--workers", 1]
    assert run("sweep", *options, "--members", 3, "--out", tmp_path / "three").status == 0
    records = hpner.load(tmp_path / "three").tag(sample_dev)
    assert {round(3 * s["score"]) for record in records for s in record["spans"]} == {1, 2, 3}
    assert "fewer members" in run("sweep", *options, "--members", 5000, "--out", tmp_path / "b").err


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        ("crf", {"rich_edges": True}, "--rich-edges is for feature-crf and perceptron"),
        ("feature-crf", {"vectors": "glove.txt"}, "takes no word vectors"),
        ("feature-crf", {"trainer": "averaged"}, "sgd or lbfgs"),
        ("feature-crf", {"trainer": "lbfgs", "piece_length": 5}, "same objective at every pass"),
        ("feature-crf", {"l2": float("nan")}, "L2 penalty must be from 0"),
        ("perceptron", {"l2": 0.1}, "no L2 penalty"),
        ("crf", {"piece_length": 0.5}, "piece length must be from 1.5"),
    ],
)
def test_options_that_would_be_ignored_are_refused(model, options, cause):
    with pytest.raises(InputError, match=cause):
        Options(model, **options)


def test_a_feature_model_cannot_start_from_a_neural_one(write):
    with pytest.raises(InputError, match="no weights in common"):
        hpner.train(write(TINY_CORPUS), "feature-crf", init="crf")
