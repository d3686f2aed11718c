"""The user's own texts, tagged once with no threshold, so that a new precision only filters."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.text.documents import Document
from hpner.text.mention_table import MentionTable
from hpner.text.rows import Row
from hpner.text.sentences import Mention, Sentence


@dataclass(frozen=True, eq=False)
class TaggedTexts:
    """The sentences of some texts, each with its document, and the mentions that `tagger` keeps."""

    tagger: Tagger
    documents: list[Document]
    sentences: list[Sentence]
    mentions: MentionTable

    @classmethod
    def of(
        cls, tagger: Tagger, texts: Mapping[str, str], on_progress: Callable[[float], object]
    ) -> "TaggedTexts":
        """Tag with a loaded tagger, but drop no mention. `on_progress` gets the share done."""
        starts = {}
        characters = 0
        for name, text in texts.items():
            starts[name] = characters
            characters += len(text)
        given = [Document(name, [text]) for name, text in texts.items()]
        documents, sentences = [], []
        for document, sentence in tagger.tag_documents(given, unthresholded(tagger.settings)):
            documents.append(document)
            sentences.append(sentence)
            done = starts[str(document.name)] + (sentence.text_and_offsets().start or 0)
            on_progress(done / characters)
        return cls(tagger, documents, sentences, MentionTable.of(sentences))

    def kept_by(self, tagger: Tagger) -> "TaggedTexts":
        """Apply the thresholds of a tagger that is otherwise the same."""
        mentions = self.mentions.thresholded(tagger.settings.cutoffs)
        return replace(self, tagger=tagger, mentions=mentions)

    def first_with_mentions(self, most: int) -> "TaggedTexts":
        """Keep only the first sentences that have a mention."""
        places = np.unique(self.mentions.sentence)[:most]
        mentions = self.mentions.where(np.isin(self.mentions.sentence, places))
        return TaggedTexts(
            self.tagger,
            [self.documents[place] for place in places],
            [self.sentences[place] for place in places],
            replace(mentions, sentence=np.searchsorted(places, mentions.sentence)),
        )

    def with_mentions(self) -> list[Sentence]:
        return self.mentions.onto(self.sentences)

    def rows(self) -> Iterator[Row]:
        return self.tagger.rows_of(zip(self.documents, self.with_mentions(), strict=True))

    def unpromised(self) -> set[Mention]:
        mentions = (mention for sentence in self.with_mentions() for mention in sentence.mentions)
        pairs = zip(mentions, self.rows(), strict=True)
        return {mention for mention, row in pairs if not row.promised}


def unthresholded(settings: Settings) -> Settings:
    return replace(settings, thresholds={}, left_out=())
