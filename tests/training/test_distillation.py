import re
import shutil
import sys

import pytest

import hpner
from hpner.corpus.inputs import unlabelled
from hpner.corpus.name_swaps import varied
from hpner.corpus.splits import Corpus
from hpner.models import catalog
from hpner.models.kinds.checkpoint import Checkpoint
from hpner.networks.config import EncoderConfig
from hpner.networks.storage.card import read_card
from hpner.system import locations
from hpner.text.sentences import Sentence
from hpner.training import distillation, duration
from hpner.training.request import unheard
from hpner.training.runs import Data
from hpner.training.teaching import Teacher
from hpner.workspace import training_again
from tests.cli.runner import run
from tests.examples import TINY_CORPUS, surfaces

SAMPLE = locations.SAMPLE_CORPUS


def test_varied_text_keeps_the_context_and_the_types_and_changes_the_names(sample_dev):
    def context(sentence):
        inside = {at for m in sentence.mentions for at in range(m.first, m.last + 1)}
        rest = [word for at, word in enumerate(sentence.tokens) if at not in inside]
        return rest, [mention.type for mention in sentence.mentions]

    copies = list(varied(sample_dev, 2, seed=0))
    assert [*map(context, copies)] == [*map(context, sample_dev * 2)]
    pairs = list(zip(surfaces(copies), surfaces(sample_dev * 2), strict=True))
    assert 0.3 < sum(new != old for new, old in pairs) / len(pairs) < 0.9
    assert {w for s in copies for w in s.tokens} - {w for s in sample_dev for w in s.tokens}


@pytest.fixture
def taught(monkeypatch):
    """Stops a distillation where the student would train, and gives that run's data."""
    runs = []
    monkeypatch.setattr(distillation, "train_into", lambda _, run, *a, **k: runs.append(run))
    monkeypatch.setattr(duration, "estimate", lambda *_: (0, 1))
    return lambda: runs[-1].data


def test_a_student_gets_the_gold_the_text_in_every_case_and_no_held_out_sentence(
    write, tmp_path, taught
):
    text = "Oslo B-LOC\nwon O\n. O\n\nAnna B-PER\nBerg I-PER\nleft O\n. O\n\nParis B-LOC\n\n" * 20
    write(text + "Germany B-LOC\nsaid O\nno O\n", "c/train.conll")
    write("Germany B-LOC\n\n", "c/dev.conll"), write("Oslo B-LOC\n\n", "c/test.conll")
    write("Oslo\n\nPeter Hall met Acme Corp in Rome.", "text/deep/a.txt")
    write("secret", "text/.hidden/b.txt")
    records = write('{"id": 1, "text": "Germany"}\n{"id": 2, "text": "Lima slept."}', "b.jsonl")
    options = ["--text", tmp_path / "text", records, "--copies", 3, "--out", tmp_path / "out"]
    assert run("distill", "crf", tmp_path / "c", *options).status == 0

    data, gold = taught(), Data.of(Corpus.open(tmp_path / "c")).train
    transfer = data.train[: -len(gold)]
    spelt = {" ".join(s.tokens) for s in transfer}
    assert {"Oslo won .", "oslo won .", "OSLO WON ."} <= spelt
    folded = {text.lower() for text in spelt}
    assert {"peter hall met acme corp in rome .", "lima slept ."} <= folded
    assert not {"germany", "oslo", "secret"} & folded
    labels = data.soft_labels
    of_gold = labels.where(labels.sentence >= len(transfer))
    assert data.train[-len(gold) :] == gold and set(of_gold.score) == {1}
    assert of_gold.first.tolist() == [m.first for s in gold for m in s.mentions]
    assert set(labels.type) == {"LOC", "PER"} and (labels.score < 0.5).any()


def test_held_out_text_that_is_split_otherwise_reaches_no_student(write, tmp_path, taught):
    sentence = "so Ilse left Oslo . then she went home ! and all was well at last"
    write(TINY_CORPUS.replace("FIRM", "ORG"), "c/train.conll")
    write("".join(f"{word} O\n" for word in sentence.split()), "c/test.conll")
    text = "So Ilse left Oslo. Then she went home! And all was well at last.\n\nLima slept."
    run("distill", "crf", tmp_path / "c", "--text", write(text, "a.txt"), "--out", tmp_path / "o")
    spelt = {word.lower() for sentence in taught().train for word in sentence.tokens}
    assert "lima" in spelt and not spelt & {"ilse", "home", "well"}


def test_soft_labels_are_the_teachers_marginals_and_are_found_once(sample_dev, monkeypatch):
    model, text = catalog.locate("crf").model, sample_dev[:60]
    parts, types = [text[:25], text[25:]], model.abilities.types
    labels = Teacher(model, types, "cpu").labels(parts, unheard)
    decoded = hpner.load("crf", "cpu").model.read(text).mentions()
    rows = labels.rows_among(decoded)
    assert (rows >= 0).sum() == len(decoded) < len(labels)
    assert labels.score[rows >= 0] == pytest.approx(decoded.score, abs=1e-3)
    rivals = labels.where(rows < 0)
    assert rivals.score.sum() > 0.5 * (1 - decoded.score).sum()

    monkeypatch.setattr(Checkpoint, "load", None)
    again = Teacher(model, types, "cpu")
    assert again.seconds_for(parts) == 0
    assert (again.labels(parts, unheard).score == labels.score).all()


def test_text_in_which_the_teacher_finds_nothing_has_no_labels():
    teacher = Teacher(catalog.locate("crf").model, ("PER",), "cpu")
    assert not len(teacher.labels([[Sentence(("it", "is", "."))]], unheard))


def test_the_student_starts_from_the_shipped_one_and_needs_no_extra(write, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    file = write(TINY_CORPUS.replace("FIRM", "ORG"))
    result = run("distill", "crf", file, "--epochs", "2", "--out", tmp_path / "small")
    said = re.findall(r"This will take|Epoch \d/2", result.err)
    assert said == ["This will take", "Epoch 1/2", "Epoch 2/2"]
    card, shipped = map(
        read_card, (tmp_path / "small", locations.SHIPPED_CHECKPOINTS / "distilled")
    )
    assert card.training.init == shipped.weights[0] and card.vectors != shipped.vectors
    assert card.network.encoder.is_small and card.network.takes_costs
    shutil.copytree(tmp_path / "small", locations.home() / "models/small")
    assert not training_again.recipes_of(["small"])  # which would train it with no teacher
    assert not list(tmp_path.glob("small/.*"))
    gold = hpner.read(file)
    assert hpner.score(gold, hpner.load(tmp_path / "small").tag(gold))["overall"]["f1"] > 0.9


def test_vectors_give_a_recurrent_student(write, tmp_path):
    file = write(TINY_CORPUS.replace("FIRM", "ORG"))
    vectors = write("quenby 1 0\nzorblat 1 0\nannika 0 1\n", "vectors.txt")
    run("distill", "crf", file, "--vectors", vectors, "--epochs", 3, "--out", tmp_path / "small")
    card = read_card(tmp_path / "small")
    assert type(card.network.encoder) is EncoderConfig and card.training.history[-1].dev_f1 > 0.5


def test_what_cannot_be_taught_or_read_is_refused(write, tmp_path, monkeypatch):
    def refusal(*words):
        return run("distill", "crf", *words, "--out", tmp_path / "out").err

    (tmp_path / "empty").mkdir()
    assert "does not tag FIRM" in refusal(write(TINY_CORPUS))
    assert "put --text before" in refusal(SAMPLE, "notes.txt")
    assert "lost.txt: no such file" in refusal(SAMPLE, "--text", "lost.txt").lower()
    assert "holds no files" in refusal(SAMPLE, "--text", tmp_path / "empty")
    assert "a.txt:1: not valid" in refusal(SAMPLE, "--text", write(b"caf\xe9", "a.txt"))
    monkeypatch.setattr(unlabelled, "_MOST_BYTES", 3)
    assert "the limit is" in refusal(SAMPLE, "--text", write("a long text", "b.txt"))
    assert not (tmp_path / "out").exists()
