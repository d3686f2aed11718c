"""Documents, and holding some of them out."""

import random
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from hpner.system.errors import InputError
from hpner.text.sentences import Sentence

_BLOCK = 20
_HELD_OUT_SHARE, _TEST_SHARE = 0.1, 0.2
_FEWEST_TO_SPLIT = 10
_HOLD_OUT_SEED = 0


def documents(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    """Marked documents or, failing two of those, blocks of consecutive sentences."""
    marked = [list(group) for _, group in groupby(sentences, key=lambda s: s.document)]
    return marked if len(marked) > 1 else _blocks(sentences)


def _blocks(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    size = max(1, min(_BLOCK, len(sentences) // 10))
    return [list(sentences[start : start + size]) for start in range(0, len(sentences), size)]


def document_numbers(sentences: Sequence[Sentence]) -> NDArray[np.int64]:
    """Each sentence's place among `documents`."""
    sizes = [len(document) for document in documents(sentences)]
    return np.repeat(np.arange(len(sizes)), sizes)


def hold_out(sentences: Sequence[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Train and dev: a tenth of the documents go to dev, the same ones every time."""
    units = documents(sentences)
    count = min(max(1, round(_HELD_OUT_SHARE * len(units))), len(units) - 1)
    held = set(random.Random(_HOLD_OUT_SEED).sample(range(len(units)), count))
    return _parted(units, held)


def split_three_ways(files: Sequence[Sequence[Sentence]]) -> dict[str, list[Sentence]]:
    """Train, dev and test from all these files' documents, the same ones every time."""
    units = [unit for sentences in _numbered_apart(files) for unit in documents(sentences)]
    if len(units) < _FEWEST_TO_SPLIT:  # a few long documents
        units = _blocks([sentence for unit in units for sentence in unit])
    if len(units) < _FEWEST_TO_SPLIT:
        raise InputError(f"a corpus needs {_FEWEST_TO_SPLIT} sentences or more to be split")
    dev, test = (round(share * len(units)) for share in (_HELD_OUT_SHARE, _TEST_SHARE))
    fates = ["train"] * (len(units) - dev - test) + ["dev"] * dev + ["test"] * test
    random.Random(_HOLD_OUT_SEED).shuffle(fates)
    parts: dict[str, list[Sentence]] = {"train": [], "dev": [], "test": []}
    for unit, fate in zip(units, fates, strict=True):
        parts[fate] += unit
    return parts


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


def folds(
    sentences: Sequence[Sentence], count: int
) -> Iterator[tuple[list[Sentence], list[Sentence]]]:
    """For cross-validation: each document is held out once."""
    units = documents(sentences)
    if len(units) < count:  # a few long documents
        units = _blocks(sentences)
    if len(units) < count:
        raise InputError(f"cross-validation needs {count} training sentences or more")
    return (_parted(units, range(fold, len(units), count)) for fold in range(count))


def _parted(
    units: Sequence[list[Sentence]], held: Container[int]
) -> tuple[list[Sentence], list[Sentence]]:
    train = [s for index, unit in enumerate(units) if index not in held for s in unit]
    return train, [s for index, unit in enumerate(units) if index in held for s in unit]
