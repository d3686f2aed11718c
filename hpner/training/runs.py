"""A training run with all that it needs inside it, so that any machine can do it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from hpner.corpus.splits import Corpus
from hpner.corpus.training_text import for_training, refuse_overlaps
from hpner.models import catalog, registry
from hpner.networks.config import (
    EncoderConfig,
    NetworkConfig,
    TransformerConfig,
    TunedConfig,
    preset,
)
from hpner.networks.neural.backbone import Backbone
from hpner.networks.neural.network import NeuralNetwork
from hpner.networks.neural.pretrained import pretrained_backbone, pretrained_vectors
from hpner.networks.neural.small.backbone import SmallBackbone
from hpner.networks.neural.transfer import transfer
from hpner.networks.neural.tuned import TunedBackbone
from hpner.networks.storage import checkpoints, weights
from hpner.networks.storage.card import EpochResult, Training
from hpner.networks.storage.packed import Packed
from hpner.structs.packing import Ints
from hpner.system.errors import InputError, check_type
from hpner.system.files import digest, json_digest
from hpner.text.mention_table import MentionTable
from hpner.text.passages import WINDOW_TOKENS, have_context, passage_numbers
from hpner.text.sentences import Sentence, fingerprint, types_of
from hpner.text.splitting.conventions import convention_of
from hpner.text.splitting.raw import Resplit
from hpner.text.splitting.splitter import Splitter
from hpner.training.options import WIDEST_SEGMENT, Options

MOST_TYPES = 100
_ALWAYS_IN_A_KEY = ("vectors", "init", "max_width", "costs")


@dataclass(frozen=True, eq=False)
class Data:
    """The train and dev splits of a corpus, split into sentences as the model will read them."""

    corpus: str
    train: list[Sentence]
    dev: list[Sentence]
    is_dev_held_out: bool = False
    splitter: Splitter = field(default_factory=Splitter)
    soft_labels: MentionTable | None = None  # a teacher's, which stand for train's mentions

    @classmethod
    def of(cls, corpus: Corpus) -> "Data":
        """Read a corpus, or refuse one that cannot be learnt. Its test split is never read."""
        train, dev = corpus.train_and_dev()
        refuse_overlaps(corpus.path, [*train, *dev])
        splitter = convention_of(train)
        train = for_training(train, splitter)
        dev = Resplit(dev, splitter).with_gold()
        data = cls(corpus.name, train, dev, corpus.holds_dev_out, splitter)
        if not data.dev:
            cause = "training needs two sentences or more, so that one can be held out"
        elif not data.types:
            cause = "the training sentences hold no mentions, so there is nothing to learn"
        elif len(data.types) > MOST_TYPES:
            limit = f"the limit is {MOST_TYPES}, so merge some"
            cause = f"the training sentences have {len(data.types)} types; {limit}"
        else:
            return data
        raise InputError.at(corpus.path, None, cause)

    def test_of(self, corpus: Corpus) -> list[Sentence]:
        """Give the test split as a model of this data reads it."""
        return Resplit(corpus.test(), self.splitter).with_gold()

    @cached_property
    def types(self) -> tuple[str, ...]:
        return types_of(self.train)

    @property
    def widest_segment(self) -> int:
        return min(int(MentionTable.of(self.train).length.max()), WIDEST_SEGMENT)

    @cached_property
    def fingerprints(self) -> tuple[str, str]:
        return fingerprint(self.train), fingerprint(self.dev)


@dataclass(frozen=True, eq=False)
class Run:
    """One model to train. `start` is a model to go on from, or packed vectors or a backbone."""

    data: Data
    options: Options
    start: Packed | bytes | None

    def __post_init__(self) -> None:
        if self.options.costs:
            check_type(self.options.costs.target, self.data.types, "this corpus's")
        if isinstance(self.start, Packed):
            source = self.start.card.network
            model = self.options.model
            if source.preset.encoder != preset(model).encoder:
                cause = "a feature model and a neural one have no weights in common"
                raise InputError(f"{model} cannot start from a {source.preset_name}: {cause}")
            if self.options.fine_tune and not source.backbone:
                raise InputError("--fine-tune trains a backbone, and the --init model has none")

    @classmethod
    def prepare(cls, corpus: Corpus, options: Options, *, is_student: bool = False) -> "Run":
        """Read all that a run needs. A student's backbone is kept in 8 bits."""
        data = Data.of(corpus)
        if options.init:
            folder = catalog.folder_of(options.init)
            return cls(data, options, registry.open_model(folder).starting_weights(folder))
        if options.backbone:
            backbone = pretrained_backbone(options.backbone)
            backbone = SmallBackbone.of(backbone) if is_student else backbone
            return cls(data, options, weights.pack_backbone(backbone))
        if options.vectors:
            return cls(data, options, weights.pack_vectors(pretrained_vectors(options.vectors)))
        start = None if options.has_features else checkpoints.shipped_vectors()
        return cls(data, options, start)

    def with_options(self, **changes: Any) -> "Run":
        return replace(self, options=replace(self.options, **changes))

    def going_on_from(self, model: Packed, epochs: int) -> "Run":
        """Give the run that trains a model of this data for some more epochs."""
        return Run(self.data, replace(self.options, epochs=epochs, vectors=None), model)

    @property
    def init(self) -> str | None:
        """The digest of the weights from which it starts."""
        return self.start.card.weights[0] if isinstance(self.start, Packed) else None

    @property
    def has_backbone(self) -> bool:
        source = self.start.card.network if isinstance(self.start, Packed) else self.options
        return bool(source.backbone)

    @property
    def fine_tunes(self) -> bool:
        """Whether it trains its backbone. A bootstrap's members share theirs, and so cannot."""
        encoder = self.start.card.network.encoder if isinstance(self.start, Packed) else None
        wanted = self.options.fine_tune
        by_default = isinstance(encoder, TunedConfig)  # there is no other encoder to train
        return (by_default if wanted is None else wanted) and not self.options.resample

    @cached_property
    def key(self) -> str:
        """A digest of all that decides the model, by content. Where it runs is left out."""
        options = self.options
        by_content = dict.fromkeys(("vectors", "init", "costs", "backbone"))
        values = asdict(options) | by_content | {"epochs": options.epoch_count, "device": ""}
        # An option added later leaves the keys of the runs that do not use it as they were.
        chosen = {
            name: value
            for name, value in values.items()
            if name != "memory" and (value is not None or name in _ALWAYS_IN_A_KEY)
        }
        costs = options.costs and [options.costs.target, options.costs.values]
        start = digest(self.start) if isinstance(self.start, bytes) else self.init
        parts: list[object] = [chosen, costs, start, self.data.fingerprints]
        if options.has_features:
            parts.append([(s.pos, s.chunk) for s in (*self.data.train, *self.data.dev)])
        if self.has_backbone:
            parts.append([passage_numbers(s).tolist() for s in (self.data.train, self.data.dev)])
        if self.options.fine_tune:
            parts.append(WINDOW_TOKENS)
        if soft := self.data.soft_labels:
            parts.append(digest(soft.score.tobytes()))
        return json_digest(parts)

    def resampled(self) -> Ints:
        """Draw the indices of a bootstrap sample of the training sentences."""
        size = len(self.data.train)
        return np.random.default_rng([self.options.seed, 1]).integers(size, size=size)

    def record(self, device: str, history: Sequence[EpochResult]) -> Training:
        """Describe the finished run, for its model's card."""
        return Training(
            corpus=self.data.corpus,
            fingerprint=self.data.fingerprints[0],
            key=self.key,
            seed=self.options.seed,
            device=device,
            init=self.init,
            history=tuple(history),
            piece_length=self.options.piece_length,
            had_a_teacher=self.data.soft_labels is not None,
        )

    def initial_network(self) -> NeuralNetwork:
        if isinstance(self.start, bytes) and self.options.backbone:
            return self._on_backbone(weights.unpack_backbone(self.start, digest(self.start)))
        if isinstance(self.start, bytes):
            vectors = weights.unpack_vectors(self.start)
            return NeuralNetwork(self._config(EncoderConfig.for_vectors(vectors.size)), vectors)
        source = self.start and weights.unpack(self.start).network
        assert isinstance(source, NeuralNetwork)
        if self.options.fine_tune and type(source.vectors) is Backbone:  # its BiLSTM is of no use
            return self._on_backbone(source.vectors)
        network = NeuralNetwork(self._config(source.encoder.config), source.vectors)
        transfer(source, network)
        return network

    def _on_backbone(self, backbone: Backbone) -> NeuralNetwork:
        if not self.options.fine_tune:
            return NeuralNetwork(
                self._config(TransformerConfig(backbone=backbone.origin)), backbone
            )
        is_small = isinstance(backbone, SmallBackbone)
        config = self._config(TunedConfig(backbone.origin, is_small))
        return NeuralNetwork(config, backbone if is_small else TunedBackbone.of(backbone))

    def _config(self, encoder: EncoderConfig | TunedConfig) -> NetworkConfig:
        options, types = self.options, self.data.types
        _, structure, objective = preset(options.model)
        if isinstance(encoder, TransformerConfig | TunedConfig):
            encoder = replace(encoder, reads_alone=not have_context(self.data.train))
        width = 1 if structure == "chain" else options.max_width or self.data.widest_segment
        return NetworkConfig(structure, objective, types, width, encoder, options.costs)
