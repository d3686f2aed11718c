"""The corpora and models at hand, kept in memory by their content and never by their name."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from hpner import locations
from hpner.corpus.files import content_digest
from hpner.corpus.folders import Corpus
from hpner.corpus.sentences import Sentence, types_of
from hpner.corpus.table import MentionTable
from hpner.errors import InputError
from hpner.models.decoding import Decoder
from hpner.models.devices import choose_device
from hpner.models.network import Network
from hpner.models.templates import missing_columns
from hpner.models.voting import Voter, decoder_for
from hpner.store import catalog, checkpoints
from hpner.store.card import Card, read_card

SAMPLE = "sample"
_NOT_CORPORA = (".", "readme", "license", "licence")


@dataclass(frozen=True)
class Split:
    name: str
    digest: str
    corpus: Corpus = field(compare=False)

    @property
    def sentences(self) -> list[Sentence]:
        return _sentences(self)

    @cached_property
    def gold(self) -> MentionTable:
        return MentionTable.of(self.sentences)

    @cached_property
    def types(self) -> tuple[str, ...]:
        return types_of(self.sentences)


@dataclass(frozen=True)
class Model:
    card: Card
    name: str = field(compare=False)
    folder: Path = field(compare=False)

    @property
    def types(self) -> tuple[str, ...]:
        return self.card.network.types

    def missing_columns(self, splits: Iterable[Split]) -> list[str]:
        return missing_columns(self.card.network.templates, [s.sentences[0] for s in splits])

    def decoder(self, split: Split) -> Decoder | Voter:
        return _decoder(self, split)


def corpora() -> dict[str, Path]:
    """The sample, then what `HPNER_CORPORA` and the workspace hold."""
    found = {SAMPLE: locations.SAMPLE_CORPUS}
    for folder in (locations.corpora_folder(), locations.home() / "corpora"):
        for path in sorted(folder.glob("*")) if folder else []:
            name = path.name
            while name in found:
                name = f"{path.resolve().parent.name}/{name}"
            if not path.name.lower().startswith(_NOT_CORPORA):
                found[name] = path
    return found


def splits(path: Path) -> dict[str, Split]:
    corpus = Corpus.open(path)
    found = {}
    for name in corpus.evaluation_splits:
        digest = content_digest(corpus.files.get(name) or corpus.files["train"])
        found[name] = Split(name, f"{digest} {name in corpus.files}", corpus)
    return found


def models() -> tuple[dict[str, Model], list[InputError]]:
    """The models that open, and why each of the others does not."""
    found, faults = {}, []
    for name, folder in catalog.available().items():
        try:
            model = Model(read_card(folder), name, folder)
            checkpoints.verify(folder, model.card)
            found[name] = model
        except InputError as fault:
            faults.append(fault)
    return found, faults


@lru_cache(maxsize=8)
def _sentences(split: Split) -> list[Sentence]:
    if sentences := split.corpus.split(split.name):
        return sentences
    raise InputError.at(split.corpus.path, None, "too few sentences to hold a dev split out")


@lru_cache(maxsize=8)
def _members(model: Model) -> tuple[Network, ...]:
    return checkpoints.load(model.folder, choose_device()).members


@lru_cache(maxsize=16)
def _decoder(model: Model, split: Split) -> Decoder | Voter:
    return decoder_for(_members(model), split.sentences)
