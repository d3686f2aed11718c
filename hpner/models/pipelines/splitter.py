"""Raw text in hpner's sentences and a pipeline's own tokens."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import regex

from hpner.models.pipelines.files import PipelineFiles
from hpner.text.sentences import Sentence, Source
from hpner.text.splitting.sentence_ends import CLOSING_SIGNS, Places
from hpner.text.splitting.splitter import Splitter

_FINAL_STOP = regex.compile(rf"(?r)\p{{Sentence_Terminal}}[{CLOSING_SIGNS}]*$")
_MOST_JOINED_TOKENS = 200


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
        for places in _up_to_stops(text, super()._sentences(text)):
            start, end = places[0][0], places[-1][1]
            words = [token for token in tokenizer(text[start:end]) if not token.is_space]
            yield [(start + word.idx, start + word.idx + len(word)) for word in words] or places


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
