"""A corpus's splits, kept in memory by their content and never by their name."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hpner.analysis.seen import Hashes, Seen, hashes
from hpner.corpus.documents import document_numbers
from hpner.corpus.files import content_digest
from hpner.corpus.folders import Corpus
from hpner.corpus.passages import alone
from hpner.corpus.sentences import Sentence, types_of
from hpner.corpus.table import MentionTable
from hpner.errors import InputError


@dataclass(frozen=True)
class Split:
    name: str
    digest: str
    corpus: Corpus = field(compare=False)
    is_alone: bool = False  # whether its documents are hidden

    @property
    def sentences(self) -> list[Sentence]:
        return _sentences(self)

    @cached_property
    def gold(self) -> MentionTable:
        return MentionTable.of(self.sentences)

    @cached_property
    def document(self) -> NDArray[np.int64]:
        """Each sentence's."""
        return document_numbers(self.sentences)

    @cached_property
    def hashes(self) -> Hashes:
        return hashes(sentence.tokens for sentence in self.sentences)

    @cached_property
    def types(self) -> tuple[str, ...]:
        return types_of(self.sentences)

    @property
    def corpus_seen(self) -> Seen | None:
        """What a model that was trained on this corpus would have seen."""
        files = self.corpus.files
        return _corpus_seen(self, content_digest(files["train"])) if "train" in files else None

    @property
    def tokens_digest(self) -> str:
        """Predictions go by this, so that they outlast a correction of the gold."""
        return _tokens_digest(self)


def splits(path: Path) -> dict[str, Split]:
    corpus = Corpus.open(path)
    return splits_of(corpus, corpus.evaluation_splits)


def splits_of(corpus: Corpus, names: Iterable[str]) -> dict[str, Split]:
    found = {}
    for name in names:
        digest = content_digest(corpus.files.get(name) or corpus.files[corpus.training_split])
        found[name] = Split(name, f"{digest} {name in corpus.files}", corpus)
    return found


@lru_cache(maxsize=16)
def _sentences(split: Split) -> list[Sentence]:
    if split.is_alone:
        return alone(replace(split, is_alone=False).sentences)
    if sentences := split.corpus.split(split.name):
        return sentences
    raise InputError.at(split.corpus.path, None, "too few sentences to hold a dev split out")


@lru_cache(maxsize=64)
def _tokens_digest(split: Split) -> str:
    return hashlib.sha256(json.dumps([s.tokens for s in split.sentences]).encode()).hexdigest()


@lru_cache(maxsize=8)
def _corpus_seen(split: Split, _content: str) -> Seen:
    return Seen.of(*split.corpus.train_and_dev())
