"""A corpus's split: its gold, and its text as each tagger reads it."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hpner.corpus.documents import document_numbers, hold_out
from hpner.corpus.files import content_digest
from hpner.corpus.splits import Corpus
from hpner.evaluation.promises.evidence import Sample, sample_of
from hpner.models.tagger import Tagger
from hpner.networks.templates import missing_columns
from hpner.system.errors import InputError
from hpner.text.digests import Text
from hpner.text.mention_table import MentionTable
from hpner.text.passages import alone
from hpner.text.seen import Seen
from hpner.text.sentences import Sentence, types_of
from hpner.text.splitting.raw import Resplit
from hpner.text.splitting.splitter import Splitter
from hpner.text.tokens import token_counts


@dataclass(frozen=True, eq=False)
class SplitAsRead:
    """The `text` that a model is given, and the `resplit` that lays its mentions on the gold."""

    resplit: Resplit
    text: Text


class Split:
    """It is read when first needed. Two are equal if they are of one corpus, with one content."""

    def __init__(self, corpus: Corpus, name: str) -> None:
        self.corpus = corpus
        self.name = name
        self.digest = content_digest(corpus.files[self.file])
        self._as_read: dict[tuple[Splitter | None, bool], SplitAsRead] = {}
        self._seen_by_content: dict[str, Seen] = {}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Split):
            return False
        return (self.corpus, self.name, self.digest) == (other.corpus, other.name, other.digest)

    def __hash__(self) -> int:
        return hash((self.name, self.digest))

    @property
    def original(self) -> "Split":
        """The split as its file labels it, with no corrections."""
        return self

    @property
    def file(self) -> str:
        """The name of the split whose file holds this one, since dev may be held out."""
        return self.name if self.name in self.corpus.files else self.corpus.training_split

    @cached_property
    def file_sentences(self) -> list[Sentence]:
        """All the sentences of its file. Where dev is held out, it and train are only a part."""
        return self.corpus.split(self.file)

    @cached_property
    def sentences(self) -> list[Sentence]:
        if not self.corpus.holds_dev_out or self.name not in ("train", "dev"):
            return self.file_sentences
        train, dev = hold_out(self.file_sentences)
        sentences = dev if self.name == "dev" else train
        if not sentences:
            raise InputError.at(self.corpus.path, None, "too few sentences to hold a dev split out")
        return sentences

    @cached_property
    def text(self) -> Text:
        """The text in the gold's own tokens."""
        return Text(self.sentences)

    @cached_property
    def gold(self) -> MentionTable:
        return MentionTable.of(self.sentences)

    @cached_property
    def types(self) -> tuple[str, ...]:
        return types_of(self.sentences)

    @cached_property
    def document(self) -> NDArray[np.int64]:
        """Each sentence's document."""
        return document_numbers(self.sentences)

    @cached_property
    def sample(self) -> Sample:
        """What would count towards a promise."""
        return sample_of(self.sentences)

    @cached_property
    def sample_tokens(self) -> int:
        return int(token_counts(self.sentences)[self.sample.counts].sum())

    def corpus_seen(self) -> Seen | None:
        """Give what a model that was trained on this corpus would have seen."""
        if "train" not in self.corpus.files:
            return None
        content = content_digest(self.corpus.files["train"])
        if content not in self._seen_by_content:
            self._seen_by_content[content] = Seen.of(*self.corpus.train_and_dev())
        return self._seen_by_content[content]

    def as_read_by(self, tagger: Tagger) -> SplitAsRead:
        """Give raw text as a tagger splits it, and hide the documents if it reads none."""
        splitter = tagger.splitter if self._has_raw_text and tagger.abilities.can_tag else None
        key = splitter, tagger.settings.alone
        if key not in self._as_read:
            resplit = Resplit(self.sentences, splitter)
            sentences = alone(resplit.sentences) if tagger.settings.alone else resplit.sentences
            self._as_read.setdefault(key, SplitAsRead(resplit, Text(sentences)))
        return self._as_read[key]

    @cached_property
    def _has_raw_text(self) -> bool:
        return any(sentence.is_raw for sentence in self.sentences)


def why_unfit(tagger: Tagger, splits: Collection[Split]) -> str | None:
    """Say what stops a tagger from being shown on a corpus at all, if anything does."""
    if not any(tagger.model.covers(split.text) for split in splits):
        return "holds predictions for other sentences"
    lacking = missing_columns(tagger.abilities.templates, [split.sentences[0] for split in splits])
    if lacking:
        return f"needs a {' and a '.join(lacking)} column, which this corpus lacks"
    return None
