"""A network that hpner trained. With several sets of weights, those vote."""

import copy
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from hpner.decoding.decodes import Decodes
from hpner.models import credits
from hpner.models.folders import saving
from hpner.models.kinds.portable import save_converted
from hpner.models.model import Abilities, Loading, Model
from hpner.networks.portable.reader import Reader
from hpner.networks.storage import checkpoints
from hpner.networks.storage.card import CARD_NAME, TENSOR_FILE, Card, read_card
from hpner.networks.storage.old_splitters import fitting_splitter
from hpner.networks.storage.packed import Packed, unpack_seen
from hpner.networks.templates import missing_columns
from hpner.system.errors import InputError
from hpner.system.files import contents, json_digest
from hpner.system.gpus import may_use_a_gpu
from hpner.text.seen import Seen
from hpner.text.sentences import Sentence
from hpner.text.splitting.splitter import Splitter

if TYPE_CHECKING:
    from hpner.networks.storage.weights import TrainedNetworks


class _Portable(NamedTuple):
    reader: Reader
    packed: Packed  # so that it can be saved after its folder has changed


class Checkpoint(Model):
    """It lies in a `folder`, or holds its `trained` networks, or both.

    Only a GPU and a large transformer run on torch. Any other is loaded in its portable form.
    """

    manifest = CARD_NAME
    called = "a checkpoint"
    outranks_a_folder = False
    is_saved_in_place = True  # its other files are named by their content
    is_trained_on_corpus = True

    def __init__(
        self, card: Card, folder: Path | None, trained: "TrainedNetworks | None" = None
    ) -> None:
        self.card = card
        self.folder = folder
        self.trained = trained
        self._portable: _Portable | None = None
        config = card.network
        self.abilities = Abilities(
            config.types,
            why_no_costs=None if config.takes_costs else config.why_no_costs,
            takes_o_bias=True,
            is_slow=config.is_slow,
            templates=config.templates,
            is_small_transformer=bool(config.backbone) and not config.is_slow,
        )
        self.identity = json_digest(
            [card.weights, card.vectors, card.seen, asdict(config), asdict(card.scoring)]
        )
        self.corpus = card.training.corpus
        self.history = card.training.history
        self.preset = config.preset_name

    @classmethod
    def open(cls, folder: Path) -> Self:
        return cls(read_card(folder), folder.absolute())  # a worker may be in another folder

    @classmethod
    def files_in(cls, folder: Path) -> set[str]:
        """Name its files. Tensors with no card are what a killed write left."""
        names = contents(folder)
        tensors = set(filter(TENSOR_FILE.fullmatch, names))
        if CARD_NAME in names and not tensors:
            try:
                read_card(folder)
            except InputError:  # it is another program's
                return set()
        return tensors | names & {CARD_NAME}

    @cached_property
    def splitter(self) -> Splitter | None:  # type: ignore[override]
        if self.card.splitter or not self.folder:
            return self.card.splitter
        return fitting_splitter(self.folder, self.card)

    @cached_property
    def seen(self) -> Seen | None:  # type: ignore[override]
        if self.trained:
            return self.trained.seen
        if self._portable:
            return unpack_seen(self._portable.packed.seen)
        return checkpoints.read_seen(self._stored_in, self.card)

    def verify(self) -> None:
        checkpoints.verify(self._stored_in, self.card)

    def gives_text_away(self) -> bool:
        if not self.abilities.templates:
            return False
        from hpner.networks.features.table import unpack_features  # it loads pandas

        return unpack_features(self._packed().vectors).may_hold_rare_words

    def loads_torch(self, loading: Loading) -> bool:
        return self.abilities.is_slow or may_use_a_gpu(self._device_for(loading))

    def load(self, loading: Loading) -> Self:
        if self._portable:
            return self
        if not self.abilities.is_slow and not _is_a_gpu(self._device_for(loading)):
            return self._in_portable_form(loading)
        from hpner.networks.storage import weights  # it loads torch

        trained = self.trained or weights.load(
            self._stored_in, loading.device, self.card, caches_vectors=loading.may_cache
        )
        return type(self)(self.card, self.folder, trained)

    def read(self, sentences: Sequence[Sentence]) -> Decodes:
        if self._portable:
            return self._portable.reader.read(sentences)
        assert self.trained, "load it first"
        return self.trained.decoder(sentences)

    def starting_weights(self, folder: Path) -> Packed:
        return self._packed()

    def save(self, folder: Path) -> None:
        self._write(folder, vectors_folder=folder)

    def save_as_member(self, folder: Path) -> None:
        self._write(folder, vectors_folder=folder.parent)

    @property
    def why_not_portable(self) -> str | None:
        columns = missing_columns(self.abilities.templates, [Sentence(("plain",))])
        if not columns:
            return None
        cause = f"its templates need a {' and a '.join(columns)} column, and a package reads text"
        return f"{cause}; train it with the default templates"

    def save_portable(self, folder: Path, shared: Path) -> None:
        from hpner.networks.portable.converting import converted_checkpoint  # it loads torch

        if self.gives_text_away():
            cause = "this model is from an earlier release, and can give away its training text"
            raise InputError(f"{cause}, so it is not packaged. Train it again")
        converted = converted_checkpoint(self._packed())
        notes = credits.about_training(self.card)
        if converted.origin:
            notes.append(credits.about_origin(converted.origin))
        save_converted(self, converted, notes, folder, shared)

    def _device_for(self, loading: Loading) -> str:
        """Keep a small transformer's promise on the CPU, whose 8 bits score unlike a GPU's 32."""
        if not (loading.for_promise and self.abilities.is_small_transformer):
            return loading.device
        if loading.device != "auto":
            _is_a_gpu(loading.device)  # a device that is not there is still refused
        return "cpu"

    def _in_portable_form(self, loading: Loading) -> Self:
        packed = self._packed()
        with checkpoints.unpacking(self.folder or Path()):
            reader = _portable_reader(packed, loading)
        loaded = copy.copy(self)
        loaded._portable = _Portable(reader, packed)
        return loaded

    def _write(self, folder: Path, vectors_folder: Path) -> None:
        packed = self._packed()
        card = replace(packed.card, splitter=self.splitter)
        checkpoints.write(replace(packed, card=card), folder, vectors_folder)

    def _packed(self) -> Packed:
        """Give this very model as bytes, or fail if its files have been replaced since."""
        if self._portable:
            return self._portable.packed
        if self.trained:
            return self.trained.pack()
        return checkpoints.read(self._stored_in, self.card)

    @property
    def _stored_in(self) -> Path:
        assert self.folder, "one that was never saved holds its networks"
        return self.folder


def _portable_reader(packed: Packed, loading: Loading) -> Reader:
    card = packed.card
    if card.network.templates:
        from hpner.networks.portable.features import FeatureReader  # it loads pandas

        return FeatureReader(card.network, card.scoring, packed.vectors, packed.weights)
    from hpner.networks.portable.from_checkpoint import neural_reader  # it loads onnx

    return neural_reader(packed, caches_vectors=loading.may_cache)


def _is_a_gpu(device: str) -> bool:
    if not may_use_a_gpu(device):
        return False
    from hpner.networks.devices import choose_device  # it loads torch

    return choose_device(device).type == "cuda"


def save_packed(
    packed: Packed, folder: Path, *, overwrite: bool = False, share_vectors: bool = False
) -> None:
    """Save a run's result. `share_vectors` keeps the table above, for the checkpoints beside it."""
    with saving(folder, Checkpoint, overwrite=overwrite) as staged:
        checkpoints.write(packed, staged, folder.parent if share_vectors else staged)
