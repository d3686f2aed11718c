"""Raw text in hpner's sentences and a pipeline's own tokens."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

import regex

from hpner.models.pipelines.components import scored_spans
from hpner.models.pipelines.files import PipelineFiles
from hpner.text.sentences import Sentence, Source
from hpner.text.splitting.sentence_ends import CLOSING_SIGNS, LONGEST_SENTENCE, Places
from hpner.text.splitting.splitter import Splitter

_FINAL_STOP = regex.compile(rf"(?r)\p{{Sentence_Terminal}}[{CLOSING_SIGNS}]*$")
_MOST_JOINED_TOKENS = 200
_WINDOW_TOKENS = 8  # on each side of a stop


@dataclass(frozen=True, slots=True)
class FollowedSource(Source):
    """A sentence's text, and the white space `after` it, which a pipeline reads too."""

    after: str = ""


@dataclass(frozen=True)
class PipelineSplitter(Splitter):
    """A pipeline's rules and weights go by its own tokens, and its mentions end where those do."""

    straight_quotes: bool = False
    files: PipelineFiles = field(kw_only=True)

    def _split_piece(self, text: str) -> Iterator[tuple[int, Sentence]]:
        split = list(super()._split_piece(text))
        stops = [*(start for start, _ in split[1:]), len(text)]
        for (start, sentence), stop in zip(split, stops, strict=False):
            source = sentence.text_and_offsets()
            after = text[start + len(source.text) : stop]
            followed = FollowedSource(source.text, source.offsets, after=after)
            yield start, replace(sentence, source=followed)

    def _sentences(self, text: str) -> Iterator[Places]:
        tokenizer = self.files.loaded().tokenizer
        sentences = list(_up_to_stops(text, super()._sentences(text)))
        for places in self._joined_at_names(text, sentences):
            start, end = places[0][0], places[-1][1]
            words = [token for token in tokenizer(text[start:end]) if not token.is_space]
            yield [(start + word.idx, start + word.idx + len(word)) for word in words] or places

    def _joined_at_names(self, text: str, sentences: list[Places]) -> list[Places]:
        """Join sentences where the pipeline finds a name across the stop, as in Yahoo! Finance.

        It reads only the words around the few stops where that is likely, which is quick.
        """
        pipeline = self.files.loaded()
        pairs = enumerate(pairwise(sentences), start=1)
        stop_words = pipeline.Defaults.stop_words
        doubtful = [number for number, pair in pairs if _may_share_a_name(text, *pair, stop_words)]
        windows = [_Window.around(sentences[n - 1], sentences[n]) for n in doubtful]
        docs = [pipeline.make_doc(text[window.start : window.end]) for window in windows]
        found = scored_spans(pipeline, docs) if docs else []
        continuing = {
            number
            for number, window, spans in zip(doubtful, windows, found, strict=True)
            if any(start < window.join < end for start, end, _ in spans)
        }
        joined: list[Places] = []
        for number, places in enumerate(sentences):
            if number in continuing and len(joined[-1]) < LONGEST_SENTENCE:
                joined[-1] = joined[-1] + places
            else:
                joined.append(places)
        return joined


class _Window(NamedTuple):
    """The text around a sentence's end. `join` is where the next begins, counted from `start`."""

    start: int
    end: int
    join: int

    @classmethod
    def around(cls, before: Places, after: Places) -> "_Window":
        start, _ = before[-_WINDOW_TOKENS:][0]
        _, end = after[:_WINDOW_TOKENS][-1]
        return cls(start, end, after[0][0] - start)


def _may_share_a_name(text: str, before: Places, after: Places, stop_words: Container[str]) -> bool:
    """Say whether the words on both sides of a stop look like a name's, within one paragraph."""
    start, end = after[0]
    next_word = text[start:end]
    is_new_paragraph = text.count("\n", before[-1][1], start) > 1
    if is_new_paragraph or not next_word[0].isalnum() or next_word.lower() in stop_words:
        return False
    tokens = (text[start:end] for start, end in reversed(before))
    last_word = next((token for token in tokens if any(map(str.isalnum, token))), "")
    return any(map(str.isupper, last_word))


def _up_to_stops(text: str, sentences: Iterable[Places]) -> Iterator[Places]:
    """Join a line that has no full stop to the next, since a pipeline's entity may span the two."""
    joined: list[tuple[int, int]] = []
    for places in sentences:
        joined += places
        if len(joined) >= _MOST_JOINED_TOKENS or _FINAL_STOP.match(
            text, places[0][0], places[-1][1]
        ):
            yield joined
            joined = []
    if joined:
        yield joined
