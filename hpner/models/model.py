"""The protocol that every kind of model follows. Nothing outside a kind's file asks its kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

from hpner.decoding.decodes import Decodes
from hpner.system.errors import InputError
from hpner.system.files import contents
from hpner.text.digests import Text
from hpner.text.seen import Hashes, Seen
from hpner.text.sentences import Sentence
from hpner.text.splitting.splitter import Splitter

if TYPE_CHECKING:
    from hpner.networks.storage.card import EpochResult
    from hpner.networks.storage.packed import Packed


@dataclass(frozen=True)
class Abilities:
    """What a model tags, and which settings it takes."""

    types: tuple[str, ...]
    why_no_costs: str | None  # None if it takes costs
    has_scores: bool = True
    takes_o_bias: bool = False  # only if its `Decodes` follows one, as `FixedMentions` does not
    can_tag: bool = True  # new text
    is_slow: bool = False  # its first reading of a split may take minutes
    templates: tuple[str, ...] = ()  # of features, which may need a column of the corpus
    is_small_transformer: bool = False  # its first reading of a long split takes seconds
    libraries: tuple[str, ...] = ()  # such as "spaCy 3.8", whose next version may tag otherwise


@dataclass(frozen=True)
class Loading:
    """How a model is to run. Only a corpus's text `may_cache`, and never text to be tagged.

    One that is loaded `for_promise`, to measure or to keep it, must score alike on any device.
    """

    device: str = "auto"
    may_cache: bool = False
    advance: Callable[[float], object] | None = None  # hears the share of a slow reading
    for_promise: bool = False


class Model(ABC):
    """Anything that gives scored mentions for sentences. Two are equal if their content is.

    A kind sets `abilities` and `identity`, and writes `open`, `read` and `save`. The rest has
    defaults.
    """

    manifest: ClassVar[str]  # the file that marks its folder
    inner_folders: ClassVar[tuple[str, ...]] = ()  # those beside the manifest that are its own
    called: ClassVar[str] = "a model"
    place: ClassVar[str] = "models"  # the workspace's folder for its kind
    outranks_a_folder: ClassVar[bool] = True  # of its listed name, from which it may have come
    may_replace: ClassVar[tuple[str, ...]] = ()  # the manifests of other kinds, with --overwrite
    is_saved_in_place: ClassVar[bool] = False  # for a kind whose manifest alone ever changes

    abilities: Abilities
    identity: str  # a digest of all that decides its mentions
    corpus: str | None = None  # the name of the one that it was trained on, or added for
    is_trained_on_corpus = False
    splitter: Splitter | None = None  # how its training text was split
    seen: Seen | None = None
    history: "tuple[EpochResult, ...]" = ()
    preset: str | None = None  # under which training can go on from it
    credits: tuple[str, ...] = ()  # for a package's card: where its weights are from
    modules: tuple[str, ...] = ()  # that it imports by name, and that a package must carry

    @classmethod
    @abstractmethod
    def open(cls, folder: Path) -> Self:
        """Describe the model in a folder, without loading its weights or torch."""

    @abstractmethod
    def read(self, sentences: Sequence[Sentence]) -> Decodes:
        """Do the slow work on some sentences, after which they decode at any settings."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write the whole model into an empty folder, so that `open` gives it back."""

    @classmethod
    def find(cls, name: str | Path) -> Self | None:
        """Look for a model by a name that leads to no folder of hpner's, such as OWNER/NAME."""
        return None

    @classmethod
    def files_in(cls, folder: Path) -> set[str]:
        """Name what in a folder belongs to a model of this kind, and so may be replaced."""
        names = contents(folder)
        return names & {cls.manifest, *cls.inner_folders} if cls.manifest in names else set()

    def loads_torch(self, loading: Loading) -> bool:
        """Say whether loading it so, or then reading with it, may import torch."""
        return self.abilities.can_tag

    def load(self, loading: Loading) -> Self:
        """Give a copy that holds its weights, ready to `read`."""
        return self

    def save_as_member(self, folder: Path) -> None:
        """Save it beside an ensemble's other members, with which it may share files."""
        self.save(folder)

    def save_reference(self, folder: Path) -> None:
        """Save it for use on this machine, where it need not copy what is kept elsewhere."""
        self.save(folder)

    def save_portable(self, folder: Path, shared: Path) -> None:
        """Save it for a package: in a form that runs without torch, and with no record of its text.

        Large files go in `shared`, which is the folder itself or, for a member, the one above.
        """
        raise InputError(f"this model cannot be packaged: {self.why_not_portable}")

    @property
    def why_not_portable(self) -> str | None:
        """Why no package can hold it. It is None for a kind that writes `save_portable`."""
        return f"it is {self.called}, which a package cannot run"

    def verify(self) -> None:  # noqa: B027
        """Refuse a model whose files are damaged, without loading it."""

    def gives_text_away(self) -> bool:
        """Say whether its training sentences can be rebuilt from its files."""
        return False

    def renamed(self, renames: Mapping[str, str | None]) -> Self | None:
        """Rename its types, if its kind stores renames. `renaming.renamed` serves every kind."""
        return None

    def starting_weights(self, folder: Path) -> "Packed":
        """Give the weights from which a new run can start. `folder` is its own, for messages."""
        raise InputError.at(
            folder, None, f"it is {self.called}, and training starts from a checkpoint"
        )

    def covers(self, text: Text) -> bool:
        """Say whether it has mentions for this text, as any that can tag has."""
        return True

    @property
    def members(self) -> tuple["Model", ...]:
        """The models whose readings make up its own."""
        return (self,)

    @property
    def averaged_members(self) -> tuple["Model", ...]:
        """The models that it brings to an ensemble by mean score."""
        return self.members

    def joined(self, decoders: Sequence[Decodes], sentences: Sequence[Sentence]) -> Decodes:
        """Give what `read` would, from its members' readings, which may then be shared."""
        return decoders[0]

    @property
    def training_names(self) -> Hashes | None:
        """The names that it was trained on, if it has a record of them all."""
        return self.seen.mentions if self.seen and not self.seen.is_partial else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self.identity == other.identity

    def __hash__(self) -> int:
        return hash(self.identity)
