"""A spaCy pipeline: `spacy.json` describes it, beside a copy of its files."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Self

import numpy as np

from hpner.decoding.decodes import Decodes, FixedMentions
from hpner.models.model import Abilities, Loading, Model
from hpner.models.pipelines import components
from hpner.models.pipelines.documents import mentions_in
from hpner.models.pipelines.files import (
    PipelineFiles,
    holds_a_pipeline,
    load_pipeline,
    pipeline_folder,
)
from hpner.models.pipelines.splitter import PipelineSplitter
from hpner.system import locations, versioned
from hpner.system.errors import InputError, shorten
from hpner.system.files import json_digest, write_whole
from hpner.text.sentences import Sentence

FORMAT_VERSION = 1
PREFIX = "spacy:"
_COPY_FOLDER = "pipeline"


@dataclass(frozen=True)
class PipelineCard:
    types: tuple[str, ...]
    has_scores: bool
    components: tuple[str, ...]
    digest: str  # of its files
    corpus: str | None = None  # the one for which it was added


class SpacyPipeline(Model):
    """Its mentions are its entities, and the spans of its categorizers and rulers."""

    manifest = "spacy.json"
    inner_folders = (_COPY_FOLDER,)
    called = "a spaCy pipeline"
    why_not_portable = "it is a spaCy pipeline, which runs only on spaCy; use spacy package for it"

    def __init__(self, card: PipelineCard, folder: Path) -> None:
        self.card = card
        self._files = PipelineFiles(folder, card.components, card.digest)
        why_no_costs = "it is a spaCy pipeline, which has no costs"
        # spaCy keeps a pipeline compatible only within a minor version.
        library = "spaCy " + ".".join(_spacy_version().split(".")[:2])
        self.abilities = Abilities(
            card.types, why_no_costs, card.has_scores, is_slow=True, libraries=(library,)
        )
        self.identity = json_digest([self.manifest, card.digest, _spacy_version()])
        self.corpus = card.corpus
        self.splitter = PipelineSplitter(files=self._files)

    @classmethod
    def open(cls, folder: Path) -> Self:
        advice = "delete its folder, and add the pipeline again"
        card = versioned.read(folder / cls.manifest, FORMAT_VERSION, PipelineCard, advice)
        return cls(card, folder.absolute() / _COPY_FOLDER)

    @classmethod
    def find(cls, name: str | Path) -> Self | None:
        """Find `spacy:NAME`, `spacy:FOLDER`, or a folder that spaCy wrote."""
        given = str(name)
        if given.startswith(PREFIX) or holds_a_pipeline(locations.user_path(given)):
            return cls.named(given.removeprefix(PREFIX))
        return None

    @classmethod
    def named(cls, name: str) -> Self:
        """Describe the pipeline in a folder or an installed package, for which it loads spaCy."""
        folder = pipeline_folder(name)
        pipeline = load_pipeline(folder)
        types = components.types_of(pipeline)
        if not types:
            cause = "it finds no mentions: it has no ner, spancat or ruler with labels"
            raise InputError.at(PREFIX + name, None, cause)
        files = PipelineFiles.of(folder, tuple(pipeline.component_names))
        has_scores = components.has_scores(pipeline)
        return cls(PipelineCard(types, has_scores, files.components, files.digest), folder)

    def added_for(self, corpus: str) -> Self:
        return type(self)(replace(self.card, corpus=corpus), self._files.folder)

    def verify(self) -> None:
        self._files.verify()

    def load(self, loading: Loading) -> Self:
        """Load it into this process. It runs on the CPU, whatever the device."""
        self._files.loaded()
        return self

    def read(self, sentences: Sequence[Sentence]) -> Decodes:
        mentions = mentions_in(self._files.loaded(), sentences)
        unknown = set(mentions.type.tolist()) - set(self.card.types)
        if unknown:
            cause = f"this pipeline gave the type {shorten(min(unknown))}, which it does not list"
            raise InputError(f"{cause}; write its output to a file, and add that as predictions")
        if not self.card.has_scores:
            mentions = replace(mentions, score=np.full(len(mentions), np.nan))
        return FixedMentions(mentions, self.card.types)

    def save(self, folder: Path) -> None:
        """Save it with a copy of its files, since a folder or an installed package may change."""
        self._files.copy_to(folder / _COPY_FOLDER)
        card = versioned.dumped(FORMAT_VERSION, asdict(self.card), indent=1)
        write_whole(folder / self.manifest, card)


@cache
def _spacy_version() -> str:
    return metadata.version("spacy")
