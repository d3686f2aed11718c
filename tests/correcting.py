"""Correcting a corpus as the Sentences page does, for tests that do without it."""

from hpner.corpus.corrections.correction import Edit, Label
from hpner.corpus.splits import Corpus
from hpner.evaluation.corrected_splits import corrected
from hpner.workspace import corrections
from tests.evaluating import EVALUATOR


def shown(path, name="all"):
    """A split as a tab that opens now would show it."""
    return corrected(EVALUATOR.splits(Corpus.open(path), [name])[name], corrections.of(path))


def correct(split, index, old=None, new=None):
    return corrections.make(split, index, Edit(old and Label(*old), new and Label(*new)))


def labels(sentence):
    return [(mention.first, mention.last, mention.type) for mention in sentence.mentions]
