"""A trained model at work on new text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from hpner.corpus.jsonl import as_record
from hpner.corpus.sentences import Mention, Sentence, Source
from hpner.corpus.text import split_text
from hpner.errors import InputError
from hpner.models.devices import choose_device
from hpner.models.settings import Settings, costs_for, settings_for
from hpner.models.voting import decoder_for
from hpner.store import catalog, checkpoints
from hpner.store.packed import Checkpoint

_SENTENCES_AT_ONCE = 2_000

Text = str | Sequence[str] | Sentence


class Tagger:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint

    @classmethod
    def load(cls, model: str | Path, device: str = "auto") -> "Tagger":
        return cls(checkpoints.load(catalog.locate(model), choose_device(device)))

    @property
    def types(self) -> tuple[str, ...]:
        return self.checkpoint.network.config.types

    def save(self, folder: str | Path, *, overwrite: bool = False) -> None:
        checkpoints.save(self.checkpoint, Path(folder).expanduser(), overwrite=overwrite)

    def tag(
        self,
        texts: str | Iterable[Text],
        *,
        threshold: float | Mapping[str, float] | None = None,
        cost: Mapping[str, float] | None = None,
        other_cost: float = 1.0,
        missed_cost: float = 0.0,
        o_bias: float = 0.0,
    ) -> list[dict[str, Any]]:
        """One record for each text, which is a string, a list of tokens or a read sentence."""
        config = self.checkpoint.network.config
        settings = settings_for(config, threshold, costs_for(cost, other_cost, missed_cost), o_bias)
        texts = [texts] if isinstance(texts, str) else list(texts)
        parts = [_sentences_of(text) for text in texts]
        tagged = self.tag_sentences((s for part in parts for _, s in part), settings)
        records = []
        for text, part in zip(texts, parts, strict=True):
            done = [(start, next(tagged)) for start, _ in part]
            records.append(as_record(_joined(text, done) if isinstance(text, str) else done[0][1]))
        return records

    def tag_sentences(
        self, sentences: Iterable[Sentence], settings: Settings
    ) -> Iterator[Sentence]:
        """A chunk at a time, so that the network's memory does not grow with the input."""
        remaining = iter(sentences)
        while chunk := list(islice(remaining, _SENTENCES_AT_ONCE)):
            decoder = decoder_for(self.checkpoint.members, chunk)
            mentions = decoder.mentions(settings.costs, settings.o_bias)
            yield from mentions.thresholded(settings.thresholds).onto(chunk)


def _sentences_of(text: Text) -> list[tuple[int, Sentence]]:
    if isinstance(text, str):
        return list(split_text(text))
    tokens = text.tokens if isinstance(text, Sentence) else text
    if (
        isinstance(tokens, list | tuple)
        and tokens
        and all(isinstance(t, str) and t for t in tokens)
    ):
        return [(0, text if isinstance(text, Sentence) else Sentence(tuple(tokens)))]
    raise InputError("a text is a string, a list of one or more tokens, or a sentence from read()")


def _joined(text: str, sentences: Sequence[tuple[int, Sentence]]) -> Sentence:
    """A text's sentences as one, with offsets into the whole text."""
    tokens: list[str] = []
    offsets: list[tuple[int, int]] = []
    mentions: list[Mention] = []
    for start, sentence in sentences:
        shift = len(tokens)
        mentions += [
            replace(m, first=m.first + shift, last=m.last + shift) for m in sentence.mentions
        ]
        offsets += [(start + a, start + b) for a, b in sentence.text_and_offsets().offsets]
        tokens += sentence.tokens
    return Sentence(tuple(tokens), tuple(mentions), source=Source(text, tuple(offsets)))
