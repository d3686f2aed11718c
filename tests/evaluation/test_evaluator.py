import gc
import subprocess
import sys
import weakref
from dataclasses import replace

import numpy as np
import pytest

import hpner
from hpner.corpus.splits import Corpus
from hpner.decoding.costs import Costs
from hpner.decoding.decoder import Decoder
from hpner.evaluation.evaluator import Evaluator
from hpner.evaluation.measures.counts import count
from hpner.models import catalog
from hpner.models.kinds.checkpoint import Checkpoint
from hpner.models.kinds.ensemble import Ensemble
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.system import locations
from tests.examples import TINY_CORPUS

FIRST_VIEW = """
import sys
from hpner.corpus.splits import Corpus
from hpner.figures import bars, curves, render, tables
from hpner.models import catalog
from hpner.models.settings import Settings
from hpner.system import locations
from hpner.ui import frame, header
from hpner.ui.corpus_view import EVALUATOR
from hpner.ui.trade_off import fine_tuning, live, pins
dev = EVALUATOR.splits(Corpus.open(locations.SAMPLE_CORPUS))["dev"]
tagger = catalog.at_hand().taggers["distilled"]
found = EVALUATOR.evaluate("", tagger, dev, Settings({"ORG": 0.5}), "ORG").decoded.mentions
print((found.type == "ORG").sum(), {"torch", "numba", "scipy.stats"} & set(sys.modules))
"""
COLUMNS = "Anna B-PER\nBerg I-PER\nflew O\nto O\nOslo B-LOC\n. O\n"
RAW_TEXT = '{"text": "Anna Berg flew to Oslo.", "spans": [[0, 9, "PER"], [18, 22, "LOC"]]}\n'


def neutral(name, corpus, split="dev"):
    """As in a new launch, which has only what is kept on disk."""
    evaluator = Evaluator()
    split = evaluator.splits(Corpus.open(corpus))[split]
    return evaluator.evaluate(name, catalog.locate(name), split, Settings()).decoded.mentions


def test_the_first_view_of_a_later_launch_loads_no_torch():
    count = (neutral("distilled", locations.SAMPLE_CORPUS).type == "ORG").sum()
    printed = subprocess.check_output([sys.executable, "-c", FIRST_VIEW], text=True)
    assert printed == f"{count} set()\n"


def test_kept_mentions_are_the_models_own_even_if_their_file_is_damaged(sample_dev):
    fresh = hpner.load("crf").model.read(sample_dev).mentions()
    for damage in (False, False, True):
        for path in locations.home().glob("cache/mentions-*") if damage else ():
            path.write_bytes(path.read_bytes()[:-9])
        np.testing.assert_equal(vars(neutral("crf", locations.SAMPLE_CORPUS)), vars(fresh))
        assert len([*locations.home().glob("cache/mentions-*")]) == 1


def test_kept_mentions_go_by_content_and_never_by_name(write):
    file, out, scores = write(TINY_CORPUS), locations.home() / "models/mine", []
    for epochs in (2, 5):
        hpner.train(file, "feature-crf", epochs=epochs, out=out, overwrite=True)
        scores.append(neutral("mine", file, "all").score.tolist())
    assert scores[0] != scores[1]
    assert len(neutral("mine", write(f"{TINY_CORPUS}\n{TINY_CORPUS}"), "all")) == 2 * len(scores[1])


@pytest.fixture
def model_work(monkeypatch):
    """The calls that read or decode a text, by name."""
    calls = []

    def spy_on(kind, name):
        method = getattr(kind, name)

        def spy(*given, **named):
            calls.append(name)
            return method(*given, **named)

        monkeypatch.setattr(kind, name, spy)

    spy_on(Checkpoint, "read")
    spy_on(Decoder, "mentions")
    spy_on(Decoder, "scores_of")
    return calls


@pytest.mark.parametrize(
    ("name", "text", "old", "new"),
    [
        ("corpus.conll", COLUMNS, "Oslo B-LOC", "Oslo B-ORG"),
        ("corpus.conll", COLUMNS, "Oslo B-LOC", "Oslo O"),
        ("corpus.jsonl", RAW_TEXT, '22, "LOC"', '22, "ORG"'),
        ("corpus.jsonl", RAW_TEXT, '22, "LOC"', '20, "LOC"'),  # which splits a gold token too
    ],
)
def test_changing_a_gold_label_decodes_nothing_again(write, model_work, name, text, old, new):
    evaluator, tagger = Evaluator(), catalog.locate("distilled")
    dragged = Settings({"PER": 0.1}, Costs("LOC", 2), o_bias=0.5)

    def correct_mentions(text):
        [split] = evaluator.splits(Corpus.open(write(text, name))).values()
        found = []
        for settings in (Settings(), dragged):
            outcome = evaluator.evaluate("", tagger, split, settings, focus="LOC")
            measured = evaluator.measure(tagger, split, settings, "test")
            found += [count(outcome.findings).tp, count(measured.forms[-1].findings).tp]
            found.append(evaluator.counts_by_o_bias(outcome, None)[0.0].tp)
        return set(found)

    assert correct_mentions(text) == {2} and "read" in model_work
    model_work.clear()
    assert correct_mentions(text.replace(old, new)) == {1}
    assert model_work == []
    correct_mentions(text.replace("flew", "went"))
    assert "read" in model_work


def test_an_ensemble_shares_its_members_readings(write, model_work):
    evaluator, members = Evaluator(), [catalog.locate(name) for name in ("crf", "ssvm")]
    [split] = evaluator.splits(Corpus.open(write(COLUMNS))).values()
    both = Tagger("both", Ensemble([member.model for member in members]))
    outcomes = [
        evaluator.evaluate("", each, split, Settings(o_bias=1)) for each in (*members, both)
    ]
    assert model_work.count("read") == 2
    first, second, mean = (outcome.decoded.mentions.score for outcome in outcomes)
    assert mean == pytest.approx((first + second) / 2, abs=2e-6)


def test_equal_weights_with_another_splitter_get_results_of_their_own(write):
    evaluator, usual = Evaluator(), catalog.locate("crf")
    card = replace(usual.model.card, splitter=replace(usual.splitter, in_words=""))
    parting = Tagger("parting", Checkpoint(card, usual.model.folder))
    record = '{"text": "He flew to the Oslo-based office.", "spans": [[15, 19, "LOC"]]}'
    [split] = evaluator.splits(Corpus.open(write(record, "raw.jsonl"))).values()
    found = []
    for tagger in (usual, parting):
        outcome = evaluator.evaluate("", tagger, split, Settings())
        assert evaluator.measure(tagger, split, Settings(), "").splitter == tagger.splitter
        assert evaluator.counts_by_o_bias(outcome, None)[0.0] == count(outcome.findings)
        found.append(count(outcome.findings).tp)
    assert found == [0, 1]


def test_a_corpus_that_is_corrected_again_and_again_is_not_kept_in_every_version(write):
    evaluator, tagger, versions = Evaluator(), catalog.locate("crf"), []
    for number in range(40):
        [split] = evaluator.splits(Corpus.open(write(f"Oslo B-T{number}\n"))).values()
        evaluator.counts_by_o_bias(evaluator.evaluate("", tagger, split, Settings()), None)
        evaluator.learnt_share(tagger, split)
        versions.append(weakref.ref(split))
    gc.collect()
    assert sum(version() is not None for version in versions) == 16
