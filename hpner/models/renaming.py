"""Any model under other names for its types: `renamed.json`, and the model in a folder."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

from hpner.decoding.decodes import Decodes
from hpner.decoding.renamed_types import RenamedTypes
from hpner.models import registry
from hpner.models.model import Loading, Model
from hpner.system import versioned
from hpner.system.errors import InputError, check_type
from hpner.system.files import json_digest, write_whole
from hpner.text.digests import Text
from hpner.text.seen import Seen
from hpner.text.sentences import Sentence
from hpner.text.splitting.splitter import Splitter

FORMAT_VERSION = 1
_MODEL_FOLDER = "model"

Renames = Mapping[str, str | None]  # a type that becomes "" or None is left out


def renamed(model: Model, renames: Renames, corpus: str | None = None) -> Model:
    """Give a model with other names for its types. With a `corpus`, it is listed for that."""
    if not corpus and all(new == old in model.abilities.types for old, new in renames.items()):
        return model
    result = None if corpus else model.renamed(renames)
    result = result or Renamed(model, RenamedCard(_changes(model, renames), corpus))
    if not result.abilities.types:
        raise InputError("every type of this model would be left out; keep one or more")
    return result


def renamed_together(models: Sequence[Model], renames: Renames) -> list[Model]:
    """Rename each type in those of the models that have it."""
    known = sorted({type_ for model in models for type_ in model.abilities.types})
    for type_ in renames:
        check_type(type_, known, "these models'")
    return [
        renamed(model, {old: new for old, new in renames.items() if old in model.abilities.types})
        for model in models
    ]


def _changes(model: Model, renames: Renames) -> dict[str, str]:
    for type_ in renames:
        check_type(type_, model.abilities.types, "this model's")
    return {old: (renames[old] or "").strip() for old in sorted(renames) if renames[old] != old}


@dataclass(frozen=True)
class RenamedCard:
    renames: dict[str, str]  # a type that becomes "" is left out
    corpus: str | None = None  # the one for which it was added


class Renamed(Model):
    """It stands around a model of any kind that does not keep renames of its own."""

    manifest = "renamed.json"
    inner_folders = (_MODEL_FOLDER,)
    called = "a model with renamed types"

    def __init__(self, model: Model, card: RenamedCard) -> None:
        self._model = model
        self._card = card
        names = {old: card.renames.get(old, old) for old in model.abilities.types}
        self._new_names = {old: new for old, new in names.items() if new}
        types = tuple(sorted(set(self._new_names.values())))
        why_no_costs = model.abilities.why_no_costs
        if not why_no_costs and len(types) < len(self._new_names):
            why_no_costs = "some of its types are merged, and a cost is for one of its own"
        self.abilities = replace(model.abilities, types=types, why_no_costs=why_no_costs)
        self.identity = json_digest([self.manifest, model.identity, self._new_names])
        self.corpus = card.corpus or model.corpus
        self.is_trained_on_corpus = model.is_trained_on_corpus and model.corpus == self.corpus

    @classmethod
    def open(cls, folder: Path) -> Self:
        card = versioned.read(folder / cls.manifest, FORMAT_VERSION, RenamedCard, "make it again")
        return cls(registry.open_part(folder / _MODEL_FOLDER), card)

    @property
    def splitter(self) -> Splitter | None:  # type: ignore[override]
        return self._model.splitter

    @property
    def seen(self) -> Seen | None:  # type: ignore[override]
        return self._model.seen

    def verify(self) -> None:
        self._model.verify()

    def gives_text_away(self) -> bool:
        return self._model.gives_text_away()

    def covers(self, text: Text) -> bool:
        return self._model.covers(text)

    def loads_torch(self, loading: Loading) -> bool:
        return self._model.loads_torch(loading)

    def load(self, loading: Loading) -> Self:
        return type(self)(self._model.load(loading), self._card)

    def read(self, sentences: Sequence[Sentence]) -> Decodes:
        return RenamedTypes(self._model.read(sentences), self._new_names)

    def save(self, folder: Path) -> None:
        (folder / _MODEL_FOLDER).mkdir()
        self._model.save(folder / _MODEL_FOLDER)
        self._write_manifest(folder)

    @property
    def why_not_portable(self) -> str | None:
        return self._model.why_not_portable

    def save_portable(self, folder: Path, shared: Path) -> None:
        (folder / _MODEL_FOLDER).mkdir()
        self._model.save_portable(folder / _MODEL_FOLDER, folder / _MODEL_FOLDER)
        self._write_manifest(folder)

    def _write_manifest(self, folder: Path) -> None:
        content = versioned.dumped(FORMAT_VERSION, asdict(self._card), indent=1)
        write_whole(folder / self.manifest, content)
