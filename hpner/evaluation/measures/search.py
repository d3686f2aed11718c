"""Finding the sentences behind a figure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hpner.evaluation.measures.counts import LENGTH_LABELS, length_class
from hpner.evaluation.measures.findings import (
    CONFUSIONS,
    ERRORS,
    FALSE_NEGATIVES,
    FALSE_POSITIVES,
    Findings,
    Kind,
    MentionKey,
)
from hpner.evaluation.measures.word_search import has_all, words_of
from hpner.text.sentences import Sentence

ANY_ERROR = "any error"
FALSE_MENTION = "false mention"
NOT_FOUND = "not found"
CONFUSED = "confused type"
ANYTHING = "anything"
KIND_FILTERS: dict[str, tuple[Kind, ...]] = {
    ANY_ERROR: ERRORS,
    FALSE_MENTION: FALSE_POSITIVES,
    NOT_FOUND: FALSE_NEGATIVES,
    CONFUSED: CONFUSIONS,
    **{kind.label: (kind,) for kind in (*ERRORS, Kind.CORRECT)},
    ANYTHING: tuple(Kind),
}


@dataclass(frozen=True)
class Query:
    """Filters that must all hold for one and the same mention, and `words` for its sentence."""

    type: str | None = None
    kind: str = ANY_ERROR
    length: str | None = None
    gold_type: str | None = None
    words: str = ""
    disagree: bool = False


@dataclass(frozen=True)
class Hits:
    """The sentences in text order, each model's findings that matched, and the words sought."""

    sentences: list[int]
    matched: list[Findings]
    words: tuple[str, ...]

    @property
    def mention_count(self) -> int:
        """The number of distinct mentions. One that matched for several models counts once."""
        distinct = Counter[MentionKey]()
        for rows in self.matched:
            # A model that splits text otherwise can have two mentions on one gold token.
            distinct |= Counter(rows.mention_keys())
        return distinct.total()


def search(
    sentences: Sequence[Sentence], findings: Sequence[Findings], query: Query, only: int | None
) -> Hits:
    """Find what matches a query. `only` picks one model, though disagreement is among all."""
    words = words_of(query.words)
    has_words = np.array([has_all(sentence, words) for sentence in sentences], dtype=bool)
    disputed = _disputed(findings) if query.disagree else None
    matched = []
    for index, rows in enumerate(findings):
        keep = np.isin(rows.kind, KIND_FILTERS[query.kind]) & has_words[rows.sentence]
        keep &= only in (None, index)
        if query.type is not None:
            keep &= rows.type == query.type
        if query.gold_type is not None:
            keep &= rows.gold_type == query.gold_type
        if query.length is not None:
            keep &= length_class(rows.length) == LENGTH_LABELS.index(query.length)
        if disputed is not None:
            keep &= np.array([key in disputed for key in rows.mention_keys()], dtype=bool)
        matched.append(rows.where(keep))
    if query == Query(kind=ANYTHING, words=query.words):  # sentences with no mention too
        return Hits(np.flatnonzero(has_words).tolist(), matched, words)
    return Hits(sorted({s for rows in matched for s in rows.sentence.tolist()}), matched, words)


def _disputed(findings: Sequence[Findings]) -> set[MentionKey]:
    """Find the mentions that some of the models predict and some do not."""
    predicted = (rows.where(rows.is_predicted) for rows in findings)
    votes = Counter(key for rows in predicted for key in rows.mention_keys())
    return {key for key, count in votes.items() if count < len(findings)}
