"""The app's way to its splits and models, for tests that do without its pages."""

from hpner.corpus.splits import Corpus
from hpner.evaluation.evaluator import Evaluator

EVALUATOR = Evaluator()
evaluate = EVALUATOR.evaluate


def splits(path):
    return EVALUATOR.splits(Corpus.open(path))
