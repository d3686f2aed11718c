"""A trained model at work on new text."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from hpner import locations
from hpner.corpus.passages import alone, chunks
from hpner.corpus.regrouping import regrouped
from hpner.corpus.sentences import Sentence
from hpner.corpus.shapes import HALF_A_CHARACTER
from hpner.corpus.spans import unsplit
from hpner.corpus.splitter import Splitter
from hpner.corpus.text import raw_texts, whole_text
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

    @property
    def splitter(self) -> Splitter:
        return self.model.splitter if self.model else Splitter()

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
        groups = list(_grouped(texts))
        split = [self._split(group) for group in groups]
        tagged = self.tag_sentences((s for group in split for _, s in group), settings)
        records: list[dict[str, Any]] = []
        for group, sentences in zip(groups, split, strict=True):
            done = [(start, next(tagged)) for start, _ in sentences]
            if group[0].is_raw:
                records += map(as_record, regrouped(done, group))
            else:
                records.append(as_record(done[0][1]))
        return records

    def _split(self, group: Sequence[Sentence]) -> list[tuple[int, Sentence]]:
        """Give the sentences that the model reads, with where each starts in the group's text."""
        if not group[0].is_raw:
            return [(0, group[0])]
        split = self.splitter.split(whole_text(group)[0])
        return [(start, replace(s, document=group[0].document)) for start, s in split]

    def tag_sentences(
        self, sentences: Iterable[Sentence], settings: Settings
    ) -> Iterator[Sentence]:
        """Tag these very tokens, a chunk at a time, so that memory does not grow with the input."""
        for chunk in chunks(sentences):
            decoder = self._decoder(alone(chunk) if settings.alone else chunk)
            mentions = decoder.mentions(settings.costs, settings.o_bias)
            yield from mentions.thresholded(settings.cutoffs).onto(chunk)


class CheckpointTagger(Tagger):
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint, self.abilities = checkpoint, Abilities.of(checkpoint.network.config)

    @property
    def splitter(self) -> Splitter:
        return super().splitter if self.model else self.checkpoint.splitter or Splitter()

    def _save(self, folder: Path, *, overwrite: bool) -> None:
        splitter = self.model.training_splitter if self.model else self.checkpoint.splitter
        networks.save(replace(self.checkpoint, splitter=splitter), folder, overwrite=overwrite)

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


def _grouped(texts: str | Iterable[Text]) -> Iterator[list[Sentence]]:
    """Give each text as a sentence, and put those that were read from one raw text together."""
    if isinstance(texts, str):
        texts = [texts]
    # Iterating a mapping or a table would give its keys, and bytes would give numbers.
    is_table = hasattr(texts, "columns")
    if is_table or isinstance(texts, Mapping | bytes) or not isinstance(texts, Iterable):
        advice = "give a string or a list of texts, such as a dict's values or a table's column"
        raise InputError(f"tag() takes no {type(texts).__name__}; {advice}")
    return raw_texts(_as_sentence(text, -1 - index) for index, text in enumerate(texts))


def _as_sentence(text: Text, document: int) -> Sentence:
    """A string is a document of its own, under a number that no read sentence has."""
    if isinstance(text, str):
        if HALF_A_CHARACTER.search(text):
            raise InputError("a text holds half of a UTF-16 pair, which is not a character")
        return unsplit(text, document)
    tokens = text.tokens if isinstance(text, Sentence) else text
    if (
        isinstance(tokens, list | tuple)
        and tokens
        and all(isinstance(t, str) and t for t in tokens)
    ):
        return text if isinstance(text, Sentence) else Sentence(tuple(tokens))
    raise InputError("a text is a string, a list of one or more tokens, or a sentence from read()")
