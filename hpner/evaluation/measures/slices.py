"""Parts of a split on which a model may do worse. Each way of slicing takes every mention."""

from collections.abc import Iterator, Sequence

import numpy as np

from hpner.evaluation.measures.findings import Findings
from hpner.text.seen import Hashes, hashes
from hpner.text.sentences import Sentence

_SENTENCE_LENGTHS = {"1 to 10 tokens": 10, "11 to 25 tokens": 25, "26 tokens or more": np.inf}
_CASES = ("capitalized", "all capitals", "lower case", "other")


def sliced(
    findings: Findings, sentences: Sequence[Sentence], seen: Hashes | None
) -> Iterator[tuple[str, str, Findings]]:
    """Give each slice's way of slicing, name and rows. `seen` are the training mentions."""
    names = findings.names(sentences)
    if seen is not None:
        is_seen = np.isin(hashes(names), seen)
        yield "In training", "seen", findings.where(is_seen)
        yield "In training", "unseen", findings.where(~is_seen)
    cases = np.array([_case("".join(name)) for name in names], dtype=np.str_)
    for case in _CASES:
        yield "Capitalization", case, findings.where(cases == case)
    lengths = [len(sentences[index].tokens) for index in findings.sentence.tolist()]
    classes = np.searchsorted(list(_SENTENCE_LENGTHS.values()), lengths)
    for index, name in enumerate(_SENTENCE_LENGTHS):
        yield "Sentence length", name, findings.where(classes == index)


def _case(text: str) -> str:
    if text.isupper() and len(text) > 1:
        return "all capitals"
    if text[:1].isupper():
        return "capitalized"
    return "lower case" if text.islower() else "other"
