"""A list of names with their types: `dictionary.json` describes it, and `names.json` holds it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from hpner.decoding.decodes import Decodes, FixedMentions
from hpner.models.file_digests import content_digest, files_digest
from hpner.models.model import Abilities, Loading, Model
from hpner.models.names.index import NameIndex
from hpner.models.names.listing import Listing
from hpner.system import versioned
from hpner.system.errors import InputError, naming
from hpner.system.files import contents, json_digest, write_whole
from hpner.text.sentences import Sentence

FORMAT_VERSION = 1
_NAMES_FILE = "names.json"
_ADVICE = "make the dictionary again"


@dataclass(frozen=True)
class DictionaryCard:
    counts: dict[str, int]  # of each type's names
    ignore_case: bool
    digest: str  # of the file of names
    corpus: str | None = None  # the one for which it was added


class Dictionary(Model):
    """It lies in a `folder`, or holds its `index`, or both once it is loaded."""

    manifest = "dictionary.json"
    called = "a dictionary"
    why_not_portable = None
    credits = ("It holds a list of names, which anyone who has the package can read.",)

    def __init__(
        self, card: DictionaryCard, folder: Path | None, index: NameIndex | None = None
    ) -> None:
        self.card = card
        self._folder = folder
        self._index = index
        types = tuple(sorted(card.counts))
        self.abilities = Abilities(types, why_no_costs="it is a dictionary", has_scores=False)
        self.identity = json_digest([self.manifest, card.digest, card.ignore_case, types])
        self.corpus = card.corpus

    @classmethod
    def of(cls, listing: Listing, corpus: str | None = None) -> Self:
        index = listing.index
        digest = content_digest(_as_json(index))
        return cls(DictionaryCard(listing.counts, index.ignore_case, digest, corpus), None, index)

    @classmethod
    def open(cls, folder: Path) -> Self:
        card = versioned.read(folder / cls.manifest, FORMAT_VERSION, DictionaryCard, _ADVICE)
        return cls(card, folder.absolute())  # a worker may be in another folder

    @classmethod
    def files_in(cls, folder: Path) -> set[str]:
        """Name its files. A `dictionary.json` with no names beside it is another program's."""
        own = {cls.manifest, _NAMES_FILE}
        return own if own <= contents(folder) else set()

    def verify(self) -> None:
        if self._folder:
            path = self._folder / _NAMES_FILE
            with naming(path):
                if files_digest([path]) != self.card.digest:
                    raise InputError.at(path, None, f"this file has changed; {_ADVICE}")

    def load(self, loading: Loading) -> Self:
        return type(self)(self.card, self._folder, self._read_index())

    def read(self, sentences: Sequence[Sentence]) -> Decodes:
        assert self._index, "load it first"
        return FixedMentions(self._index.mentions(sentences), self.abilities.types)

    def save(self, folder: Path) -> None:
        write_whole(folder / _NAMES_FILE, _as_json(self._read_index()))
        card = versioned.dumped(FORMAT_VERSION, asdict(self.card), indent=1)
        write_whole(folder / self.manifest, card)

    def save_portable(self, folder: Path, shared: Path) -> None:
        self.save(folder)

    def _read_index(self) -> NameIndex:
        if self._index:
            return self._index
        assert self._folder, "one that was never saved holds its names"
        self.verify()
        with versioned.loaded(self._folder / _NAMES_FILE, FORMAT_VERSION, _ADVICE) as stored:
            types = [stored["types"][number] for number in stored["type_numbers"]]
            return NameIndex(stored["names"], types, ignore_case=self.card.ignore_case)


def _as_json(index: NameIndex) -> bytes:
    numbers = {type_: number for number, type_ in enumerate(sorted(set(index.types)))}
    type_numbers = [numbers[type_] for type_ in index.types]
    stored = {"types": list(numbers), "names": index.names, "type_numbers": type_numbers}
    return versioned.dumped(FORMAT_VERSION, stored)
