"""A corpus's splits, kept in memory by their content and never by their name."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hpner.analysis.evidence import Sample, sample_of
from hpner.analysis.seen import Hashes, Seen, hashes
from hpner.corpus.documents import document_numbers
from hpner.corpus.files import content_digest
from hpner.corpus.folders import Corpus
from hpner.corpus.passages import alone, passage_numbers
from hpner.corpus.sentences import Sentence, types_of
from hpner.corpus.splitter import Splitter
from hpner.corpus.table import MentionTable
from hpner.corpus.text import Resplit
from hpner.errors import InputError
from hpner.store.packed import digest


@dataclass(frozen=True)
class Text:
    """Sentences as a model reads them. Two are equal if all but their labels is."""

    tokens_digest: str
    context_digest: str
    sentences: Sequence[Sentence] = field(compare=False)

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Text":
        columns = [(sentence.pos, sentence.chunk) for sentence in sentences]
        context = _digest([passage_numbers(sentences).tolist(), columns])
        return cls(_digest([sentence.tokens for sentence in sentences]), context, sentences)

    @cached_property
    def hashes(self) -> Hashes:
        return hashes(sentence.tokens for sentence in self.sentences)


@dataclass(frozen=True)
class Split:
    """`splitter` and `is_alone`, which hides its documents, say how a model reads it."""

    name: str
    digest: str
    corpus: Corpus = field(compare=False)
    is_alone: bool = False
    splitter: Splitter = field(default_factory=Splitter)

    @property
    def sentences(self) -> list[Sentence]:
        return _sentences(self._as_labelled)

    @property
    def resplit(self) -> Resplit:
        return _resplit(self._as_labelled, self.splitter)

    @property
    def text(self) -> Text:
        return _text(self)

    @cached_property
    def has_raw_text(self) -> bool:
        return any(sentence.is_raw for sentence in self.sentences)

    @cached_property
    def _as_labelled(self) -> "Split":
        return Split(self.name, self.digest, self.corpus)

    @cached_property
    def gold(self) -> MentionTable:
        return MentionTable.of(self.sentences)

    @cached_property
    def document(self) -> NDArray[np.int64]:
        """Each sentence's."""
        return document_numbers(self.sentences)

    @property
    def sample(self) -> Sample:
        """What would count towards a promise."""
        return _sample(self._as_labelled)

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
        return _tokens_digest(self._as_labelled)


def splits(path: Path) -> dict[str, Split]:
    corpus = Corpus.open(path)
    return splits_of(corpus, corpus.evaluation_splits)


def splits_of(corpus: Corpus, names: Iterable[str]) -> dict[str, Split]:
    found = {}
    for name in names:
        content = content_digest(corpus.files.get(name) or corpus.files[corpus.training_split])
        found[name] = Split(name, f"{content} {name in corpus.files}", corpus)
    return found


@lru_cache(maxsize=16)
def _sentences(split: Split) -> list[Sentence]:
    if sentences := split.corpus.split(split.name):
        return sentences
    raise InputError.at(split.corpus.path, None, "too few sentences to hold a dev split out")


@lru_cache(maxsize=64)
def _tokens_digest(split: Split) -> str:
    return _digest([sentence.tokens for sentence in split.sentences])


def _digest(content: object) -> str:
    return digest(json.dumps(content).encode())


@lru_cache(maxsize=16)
def _resplit(split: Split, splitter: Splitter) -> Resplit:
    return Resplit(split.sentences, splitter)


@lru_cache(maxsize=16)
def _text(split: Split) -> Text:
    sentences = split.resplit.sentences
    return Text.of(alone(sentences) if split.is_alone else sentences)


@lru_cache(maxsize=16)
def _sample(split: Split) -> Sample:
    return sample_of(split.sentences)


@lru_cache(maxsize=8)
def _corpus_seen(split: Split, _content: str) -> Seen:
    return Seen.of(*split.corpus.train_and_dev())
