"""Splitting, decoding and writing mentions need neither torch nor the app's libraries."""

import json
import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest
import torch

import hpner
from hpner.text.sentences import Sentence
from tests.torch_networks import load_on_torch, network_of

# A module that is None in `sys.modules` cannot be imported.
PRELUDE = """
import json, sys
absent = ["torch", "streamlit", "plotly", "pandas", "typer", "scipy", "spacy", *sys.argv[1:]]
sys.modules.update(dict.fromkeys(absent))

import numpy as np
from hpner.decoding.decoder import Decoder, Reading
from hpner.decoding.pool import Pool, Pooling
from hpner.decoding.scoring import Scoring
from hpner.decoding.shifts import Shifts
from hpner.decoding.structures import Chain, SemiMarkov
from hpner.models.model import Abilities, Model
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.structs import Packing
from hpner.text.records import as_line
from hpner.text.splitting.splitter import Splitter
from hpner.text.tokens import token_counts

class Unsaved(Model):
    identity, open, save = "test", None, None
"""

CAPITALS = """
class Capitals(Unsaved):
    abilities = Abilities(("PER",), "it has none")

    def read(self, sentences):
        is_name = [token.istitle() for sentence in sentences for token in sentence.tokens]
        scores = np.where(np.array(is_name)[:, None], [0, np.log(3)], [0, -30])
        reading = Reading(Packing(token_counts(sentences)), scores, np.zeros((3, 3)))
        return Decoder(reading, SemiMarkov(1, 1), ["PER"], Scoring())

tagger, text = Tagger("capitals", Capitals()), "so Åsa left.\\n\\nthen came Bo."
print(json.dumps(tagger.tag(text)[0]))
sentences = [sentence for _, sentence in tagger.splitter.split(text)]
for sentence in tagger.tag_sentences(sentences, Settings(o_bias=np.log(2))):
    print(as_line(sentence))
"""

SAVED_SCORES = """
given, arrays = json.load(open("model.json")), np.load("scores.npz")
types, scoring = given["types"], Scoring(**given["scoring"])

class Saved(Unsaved):
    abilities = Abilities(tuple(types), None, takes_o_bias=True)
    splitter = Splitter(**given["splitter"])

    def read(self, sentences):
        reading = Reading(
            Packing(token_counts(sentences)),
            arrays["scores"],
            arrays["transitions"],
            shifts=lambda _: Shifts(arrays["score_shifts"], arrays["transition_shifts"]),
        )
        size, width = len(types), given["max_width"]
        structure = Chain(size) if given["structure"] == "chain" else SemiMarkov(size, width)
        decoder = Decoder(reading, structure, types, scoring)
        weight = scoring.equal_strings_weight
        return Pool([decoder], sentences, Pooling(weight)) if weight else decoder

for settings in given["settings"]:
    print(json.dumps(Tagger("saved", Saved()).tag(given["text"], **settings)[0]))
"""

with_and_without_numba = pytest.mark.parametrize("absent", [[], ["numba"]], ids=["numba", "numpy"])


def records_from(script, absent, folder):
    command = [sys.executable, "-X", "utf8", "-W", "error", "-c", PRELUDE + script, *absent]
    return [json.loads(line) for line in subprocess.check_output(command, cwd=folder).splitlines()]


def names_and_scores(record):
    return [(record["text"][s["start"] : s["end"]], s["score"]) for s in record["spans"]]


@with_and_without_numba
def test_a_model_with_numpy_scores_tags_raw_text_and_writes_lines(absent, tmp_path):
    whole, first, second = map(names_and_scores, records_from(CAPITALS, absent, tmp_path))
    assert whole == [("Åsa", 0.75), ("Bo", 0.75)]
    assert (first, second) == ([("Åsa", 0.6)], [("Bo", 0.6)])


@with_and_without_numba
@pytest.mark.parametrize("model", ["crf", "semi-ssvm", "distilled"])
def test_a_shipped_models_scores_decode_as_they_do_with_torch(
    model, absent, sample_dev, tmp_path, monkeypatch
):
    load_on_torch(monkeypatch)
    tagger = hpner.load(model, "cpu")
    network = network_of(model)
    text = " ".join(token for sentence in sample_dev[:60] for token in sentence.tokens)
    sentences = [Sentence(s.tokens, document=0) for _, s in tagger.splitter.split(text)]
    with torch.no_grad():
        reading = network.read(network.index(sentences))
    arrays = {"scores": reading.scores, "transitions": reading.transitions}
    settings = [{}, {"o_bias": 2.0}]
    if reading.shifts:
        arrays["score_shifts"], arrays["transition_shifts"] = reading.shifts("ORG")
        settings.append({"cost": {"ORG": 4}, "other_cost": 0.1})
    np.savez(tmp_path / "scores.npz", **{name: array.numpy() for name, array in arrays.items()})
    given = {"text": text, "settings": settings, "splitter": asdict(tagger.splitter)}
    given |= asdict(network.config) | {"scoring": asdict(network.scoring)}
    (tmp_path / "model.json").write_text(json.dumps(given))

    expected = [tagger.tag(text, **each)[0] for each in settings]
    assert len(expected[0]["spans"]) > 50 and expected[0] not in expected[1:]
    assert records_from(SAVED_SCORES, absent, tmp_path) == expected
