"""A trained model at work on new text."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from hpner import locations
from hpner.corpus.passages import alone, chunks
from hpner.corpus.sentences import Mention, Sentence, Source
from hpner.corpus.text import split_text
from hpner.corpus.writers import as_record
from hpner.errors import InputError
from hpner.models.decoding import Decodes
from hpner.models.devices import choose_device
from hpner.models.pooling import Pool
from hpner.models.settings import Abilities, Settings, costs_for, settings_for
from hpner.models.token_classifier import TagDecoder
from hpner.models.voting import decoder_for
from hpner.store import checkpoints, networks
from hpner.store.hub import HUB_CARD_NAME, HubCard, write_hub_card
from hpner.store.networks import Checkpoint
from hpner.store.points import POINT_NAME, Point
from hpner.workflows.exports import exporting
from hpner.workflows.models import hub
from hpner.workflows.models.copying import save_ensemble
from hpner.workflows.models.sources import FromHub, Pooled, Runnable, Trained

Text = str | Sequence[str] | Sentence


class Tagger(ABC):
    abilities: Abilities
    model: Runnable | None = None  # where it was loaded from

    @property
    def point(self) -> Point | None:
        """An exported tagger's settings, which it applies unasked, and its promise."""
        return self.model.point if self.model else None

    @property
    def types(self) -> tuple[str, ...]:
        return self.abilities.types

    def save(self, folder: str | Path, *, overwrite: bool = False) -> None:
        folder = locations.user_path(folder)
        if self.model and self.point:
            exporting.export(self.model, self.point, folder, overwrite=overwrite)
        else:
            self._save(folder, overwrite=overwrite)

    @abstractmethod
    def _save(self, folder: Path, *, overwrite: bool) -> None: ...

    @abstractmethod
    def _decoder(self, sentences: Sequence[Sentence]) -> Decodes: ...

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
        costs = costs_for(cost, other_cost, missed_cost)
        exported = self.model.exported if self.model else None
        settings = settings_for(self.abilities, threshold, costs, o_bias, exported)
        texts = [texts] if isinstance(texts, str) else list(texts)
        parts = [_sentences_of(text, -1 - index) for index, text in enumerate(texts)]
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
        for chunk in chunks(sentences):
            decoder = self._decoder(alone(chunk) if settings.alone else chunk)
            mentions = decoder.mentions(settings.costs, settings.o_bias)
            yield from mentions.thresholded(settings.cutoffs).onto(chunk)


class CheckpointTagger(Tagger):
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint, self.abilities = checkpoint, Abilities.of(checkpoint.network.config)

    def _save(self, folder: Path, *, overwrite: bool) -> None:
        networks.save(self.checkpoint, folder, overwrite=overwrite)

    def _decoder(self, sentences: Sequence[Sentence]) -> Decodes:
        return decoder_for(self.checkpoint.members, sentences)


class HubTagger(Tagger):
    def __init__(self, card: HubCard, device: torch.device) -> None:
        self._card, self._classifier = card, hub.load(card, device)
        self.abilities = hub.abilities_of(card)

    def _save(self, folder: Path, *, overwrite: bool) -> None:
        """Saves where the model is and what its types become, and not its weights."""
        if not (overwrite and (folder / HUB_CARD_NAME).exists()) or (folder / POINT_NAME).exists():
            checkpoints.prepare_destination(folder, overwrite=False)
        write_hub_card(folder, self._card)

    def _decoder(self, sentences: Sequence[Sentence]) -> Decodes:
        logits, card = self._classifier.logits(sentences), self._card
        return TagDecoder(logits, hub.tags_of(card), dict(card.renames), sentences)


class EnsembleTagger(Tagger):
    def __init__(self, model: Pooled, device: str) -> None:
        self._ensemble, self.abilities = model, model.abilities
        self._members = [load_tagger(member, device) for member in model.members]

    def _save(self, folder: Path, *, overwrite: bool) -> None:
        save_ensemble(self._ensemble, folder, overwrite=overwrite)

    def _decoder(self, sentences: Sequence[Sentence]) -> Decodes:
        decoders = [member._decoder(sentences) for member in self._members]
        return Pool(decoders, sentences, self._ensemble.echo)


def load_tagger(model: Runnable, device: str = "auto") -> Tagger:
    chosen = choose_device(device)
    tagger: Tagger
    if isinstance(model, Pooled):
        tagger = EnsembleTagger(model, device)
    elif isinstance(model, FromHub):
        tagger = HubTagger(model.card, chosen)
    else:
        assert isinstance(model, Trained)
        tagger = CheckpointTagger(networks.load(model.folder, chosen, model.card))
    tagger.model = model
    return tagger


def _sentences_of(text: Text, document: int) -> list[tuple[int, Sentence]]:
    """A string is a document of its own, under a number that no read sentence has."""
    if isinstance(text, str):
        return [(start, replace(s, document=document)) for start, s in split_text(text)]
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
