import re

import hpner
from hpner.corpus.name_swaps import varied
from hpner.corpus.splits import Corpus
from hpner.networks.storage.card import read_card
from hpner.system import locations
from hpner.training import distillation
from hpner.training.options import Options
from hpner.training.request import Request
from hpner.training.runs import Data
from hpner.training.train import train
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


def test_a_student_learns_the_teachers_labels_and_no_held_out_sentence(
    write, tmp_path, monkeypatch
):
    text = "Oslo B-LOC\nwon O\n. O\n\nAnna B-PER\nBerg I-PER\nleft O\n. O\n\nParis B-LOC\n\n" * 20
    write(text + "Germany B-LOC\nsaid O\nno O\n", "c/train.conll")
    write("Germany B-LOC\n\n", "c/dev.conll"), write("Oslo B-LOC\n\n", "c/test.conll")
    corpus, taught = Corpus.open(tmp_path / "c"), []
    monkeypatch.setattr(
        distillation, "_in_two_stages", lambda _, data, *a, **k: taught.append(data)
    )
    train(
        Request("student", corpus, Options("semi-crf"), tmp_path / "out", teacher="crf", copies=3)
    )
    transfer = taught[0].train[len(Data.of(corpus).train) :]
    assert len(transfer) > 100 and not {("Germany",), ("Oslo",)} & {s.tokens for s in transfer}
    teachers = hpner.load("crf").tag(transfer, threshold=0.5)
    expected = [
        [(s["token_start"], s["token_end"], s["label"]) for s in record["spans"]]
        for record in teachers
    ]
    expected = [[span for span in spans if span[2] in ("LOC", "PER")] for spans in expected]
    assert [[(m.first, m.last, m.type) for m in s.mentions] for s in transfer] == expected


def test_distill_makes_a_small_model_and_refuses_a_teacher_that_lacks_a_type(write, tmp_path):
    result = run("distill", "crf", SAMPLE, "--epochs", "2", "--out", tmp_path / "small")
    assert re.findall(r"Training on \w+\n|Epoch \d/2", result.err)[1:] == ["Epoch 1/2", "Epoch 2/2"]
    shipped = read_card(locations.SHIPPED_CHECKPOINTS / "distilled")
    assert read_card(tmp_path / "small").vectors == shipped.vectors
    assert not list(tmp_path.glob("small/.*")) and read_card(tmp_path / "small").network.takes_costs
    assert read_card(tmp_path / "small").training.history[-1].dev_f1 > 0.5
    assert (
        "does not tag FIRM"
        in run("distill", "crf", write(TINY_CORPUS), "--out", tmp_path / "o").err
    )
