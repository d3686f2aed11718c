import json

import pytest

from hpner.corpus.splits import Corpus
from hpner.system import locations
from hpner.training.options import Options, read_templates
from hpner.training.request import Request
from hpner.training.train import train
from hpner.workspace import training_again
from tests.correcting import correct, shown
from tests.examples import TINY_CORPUS


def trained(path, name, options):
    return train(Request("model", Corpus.open(path), options, locations.home() / "models" / name))


@pytest.mark.parametrize(
    "options",
    [
        Options("feature-crf", 2, seed=5, l2=0.5, rich_edges=True, piece_length=4.0),
        Options("feature-crf", 2, dropout=0.6),
        Options("feature-crf", 2, trainer="lbfgs"),
        Options("perceptron", 3, trainer="plain", templates=read_templates("conll2002")),
        Options("semi-ssvm", 1, seed=2, max_width=2, device="cpu"),
        Options("semi-crf", 1, init="distilled", device="cpu"),
    ],
    ids=lambda options: options.model,
)
def test_the_options_on_a_models_card_train_the_same_model(write, options):
    path = write(TINY_CORPUS * 3)
    old = trained(path, "old", options)
    recipe = training_again.recipes_of(["old"])["old"]
    assert trained(path, "new", recipe.options).identity == old.identity


def test_a_model_that_began_with_what_is_gone_is_not_offered(write):
    path = write(TINY_CORPUS * 3)
    trained(path, "first", Options("perceptron", 1))
    trained(path, "second", Options("perceptron", 1, seed=1, init="first"))
    recipes = training_again.recipes_of(["second", "crf", "distilled"])
    assert list(recipes) == ["second", "crf"] and recipes["second"].options.init == "first"
    (locations.home() / "models/first/model.json").unlink()
    assert not training_again.recipes_of(["second"])


def test_a_feature_model_whose_card_lacks_its_dropout_is_not_offered(write):
    trained(write(TINY_CORPUS * 3), "old", Options("perceptron", 1))
    path = locations.home() / "models/old/model.json"
    card = json.loads(path.read_text())
    card["training"].pop("dropout", None)
    path.write_text(json.dumps(card))
    assert not training_again.recipes_of(["old"])


def test_the_corrections_of_test_never_reach_training():
    sample = locations.SAMPLE_CORPUS
    for name in ("train", "dev", "test"):
        correct(shown(sample, name), 0, None, (0, 0, "NEW"))
    assert [each.file for each in training_again.corrections_to_learn(sample)] == ["train", "dev"]
