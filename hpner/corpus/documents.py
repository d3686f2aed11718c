"""Documents, and holding some of them out."""

import random
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from hpner.system.errors import InputError
from hpner.text.sentences import Sentence

Document = list[Sentence]
TrainAndDev = tuple[list[Sentence], list[Sentence]]

_LONGEST_BLOCK = 20
_DEV_SHARE, _TEST_SHARE = 0.1, 0.2
_FEWEST_TO_SPLIT = 10
_HOLD_OUT_SEED = 0


def documents(sentences: Sequence[Sentence]) -> list[Document]:
    """Give the marked documents or, failing two of those, blocks of consecutive sentences."""
    marked = [list(group) for _, group in groupby(sentences, key=lambda s: s.document)]
    return marked if len(marked) > 1 else _blocks(sentences)


def document_numbers(sentences: Sequence[Sentence]) -> NDArray[np.int64]:
    """Give the number of each sentence's document, among `documents`."""
    sizes = [len(document) for document in documents(sentences)]
    return np.repeat(np.arange(len(sizes)), sizes)


def hold_out(sentences: Sequence[Sentence]) -> TrainAndDev:
    """Hold a tenth of the documents out as dev, the same ones every time."""
    units = documents(sentences)
    count = min(max(1, round(_DEV_SHARE * len(units))), len(units) - 1)
    held_out = set(random.Random(_HOLD_OUT_SEED).sample(range(len(units)), count))
    return _train_and_dev(units, held_out)


def folds(sentences: Sequence[Sentence], count: int) -> Iterator[TrainAndDev]:
    """Give the folds of a cross-validation, in which each document is held out once."""
    units = documents(sentences)
    if len(units) < count:  # a few long documents
        units = _blocks(sentences)
    if len(units) < count:
        raise InputError(f"cross-validation needs {count} training sentences or more")
    return (_train_and_dev(units, range(fold, len(units), count)) for fold in range(count))


def split_three_ways(files: Sequence[Sequence[Sentence]]) -> dict[str, list[Sentence]]:
    """Deal all these files' documents to train, dev and test, the same way every time."""
    units = [unit for sentences in _numbered_apart(files) for unit in documents(sentences)]
    if len(units) < _FEWEST_TO_SPLIT:  # a few long documents
        units = _blocks([sentence for unit in units for sentence in unit])
    if len(units) < _FEWEST_TO_SPLIT:
        raise InputError(f"a corpus needs {_FEWEST_TO_SPLIT} sentences or more to be split")
    held_out = ["dev"] * round(_DEV_SHARE * len(units)) + ["test"] * round(_TEST_SHARE * len(units))
    names = ["train"] * (len(units) - len(held_out)) + held_out
    random.Random(_HOLD_OUT_SEED).shuffle(names)
    splits: dict[str, list[Sentence]] = {"train": [], "dev": [], "test": []}
    for unit, name in zip(units, names, strict=True):
        splits[name] += unit
    return splits


def _blocks(sentences: Sequence[Sentence]) -> list[Document]:
    size = max(1, min(_LONGEST_BLOCK, len(sentences) // 10))
    return [list(sentences[start : start + size]) for start in range(0, len(sentences), size)]


def _numbered_apart(files: Sequence[Sequence[Sentence]]) -> Iterator[list[Sentence]]:
    """Give each file's documents numbers of their own. One that is cut up keeps its one number."""
    numbers: dict[tuple[int, int], int] = {}
    for index, sentences in enumerate(files):
        renumbered = []
        for sentence in sentences:
            document = sentence.document
            if document is not None:
                document = numbers.setdefault((index, document), len(numbers))
            renumbered.append(replace(sentence, document=document))
        yield renumbered


def _train_and_dev(units: Sequence[Document], held_out: Container[int]) -> TrainAndDev:
    train = [s for index, unit in enumerate(units) if index not in held_out for s in unit]
    dev = [s for index, unit in enumerate(units) if index in held_out for s in unit]
    return train, dev
