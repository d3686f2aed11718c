"""Laying corrections over a file's sentences. One that no longer fits is set aside, and kept."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from hpner.corpus.corrections.anchors import Anchors
from hpner.corpus.corrections.correction import Correction
from hpner.text.sentences import Sentence

NO_SENTENCE = "its sentence is gone, or cannot be told from a copy"
OTHER_LABELS = "the file now labels these words otherwise"


class SetAside(NamedTuple):
    """A correction that is not applied, since the file has changed under it."""

    correction: Correction
    why: str


@dataclass(frozen=True)
class Layered:
    """A file's corrected sentences, and the corrections of each by its index, the oldest first."""

    sentences: list[Sentence]
    applied: dict[int, list[Correction]]
    set_aside: list[SetAside]


def lay_over(anchors: Anchors, corrections: Iterable[Correction]) -> Layered:
    """Apply a file's corrections in the order in which they were made."""
    layered = Layered(list(anchors.sentences), {}, [])
    for correction in corrections:
        index = anchors.find(correction.anchor)
        if index is None:
            layered.set_aside.append(SetAside(correction, NO_SENTENCE))
        elif not correction.fits(layered.sentences[index]):
            layered.set_aside.append(SetAside(correction, OTHER_LABELS))
        else:
            layered.sentences[index] = correction.applied_to(layered.sentences[index])
            layered.applied.setdefault(index, []).append(correction)
    return layered
