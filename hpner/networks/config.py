"""What a network is made of. Free of torch, so that pages can list models quickly."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from hpner.decoding.costs import Costs
from hpner.networks.templates import parse_templates
from hpner.system.errors import InputError, shorten

EncoderName = Literal["neural", "features"]
StructureName = Literal["chain", "semi-markov"]
ObjectiveName = Literal["likelihood", "margin", "perceptron"]
DEFAULT_EPOCHS = 20
DEFAULT_MEMBERS = 100
# Adam moves a parameter little in the few steps that each target type gets.
TRANSITION_SHIFT_GAIN = 8.0
_LARGEST_SIZE = 4096
_NARROW_VECTORS = 100


class Preset(NamedTuple):
    encoder: EncoderName
    structure: StructureName
    objective: ObjectiveName

    @property
    def has_costs(self) -> bool:
        """Whether it trains with costs: by the hinge or, over segments, by softmax-margin."""
        return self.objective == "margin" or self.structure == "semi-markov"


PRESETS = {
    "crf": Preset("neural", "chain", "likelihood"),
    "ssvm": Preset("neural", "chain", "margin"),
    "semi-ssvm": Preset("neural", "semi-markov", "margin"),
    "semi-crf": Preset("neural", "semi-markov", "likelihood"),
    "feature-crf": Preset("features", "chain", "likelihood"),
    "perceptron": Preset("features", "chain", "perceptron"),
}
NEURAL_MODELS = tuple(name for name, parts in PRESETS.items() if parts.encoder == "neural")
PAPERS_MODELS = ("crf", "ssvm", "semi-ssvm")
SHIPPED_MODELS = (*PAPERS_MODELS, "distilled")


def preset(name: str) -> Preset:
    if name not in PRESETS:
        raise InputError(f"unknown model {shorten(name)}; choose from {', '.join(PRESETS)}")
    return PRESETS[name]


@dataclass(frozen=True)
class EncoderConfig:
    character_size: int = 32
    character_filters: int = 64
    hidden_size: int = 128
    word_dropout: float = 0.05
    input_dropout: float = 0.3
    output_dropout: float = 0.4

    def __post_init__(self) -> None:
        _check_sizes(self.character_size, self.character_filters, self.hidden_size)

    @classmethod
    def for_vectors(cls, size: int) -> "EncoderConfig":
        """Choose the dropout for a size of vector. A narrow one can spare fewer of its numbers."""
        return cls(input_dropout=0.15) if size <= _NARROW_VECTORS else cls()


@dataclass(frozen=True)
class TransformerConfig(EncoderConfig):
    """An encoder that reads a backbone's vectors, mapped to `projection` numbers, for words'.

    One that was trained on lone sentences goes on reading each alone.
    """

    backbone: str = ""
    projection: int = 256
    reads_alone: bool = False


@dataclass(frozen=True)
class TunedConfig:
    """An encoder that is a fine-tuned backbone and no more. A small one is quick on a CPU."""

    backbone: str
    is_small: bool
    reads_alone: bool = False
    output_dropout: float = 0.1


@dataclass(frozen=True)
class FeatureConfig:
    """A feature model's templates. With `rich_edges`, a feature has weights for tag pairs too."""

    templates: tuple[str, ...]
    rich_edges: bool

    def __post_init__(self) -> None:
        if parse_templates("\n".join(self.templates), "its templates") != self.templates:
            raise ValueError("the templates are not in their standard spelling")


@dataclass(frozen=True)
class NetworkConfig:
    """A network's design. One that has costs and no `fixed_costs` is trained for all costs."""

    structure: StructureName
    objective: ObjectiveName
    types: tuple[str, ...]
    max_width: int  # of a segment, in tokens
    encoder: EncoderConfig | TunedConfig | FeatureConfig
    fixed_costs: Costs | None = None

    def __post_init__(self) -> None:
        _check_sizes(self.max_width, len(self.types))
        if self.preset not in PRESETS.values():
            raise ValueError(f"no model is a {self.structure!r} trained by {self.objective!r}")
        if len({name for name in self.types if isinstance(name, str) and name}) < len(self.types):
            raise ValueError("the types are not distinct names")

    @property
    def preset(self) -> Preset:
        return Preset("features" if self.templates else "neural", self.structure, self.objective)

    @property
    def templates(self) -> tuple[str, ...]:
        return self.encoder.templates if isinstance(self.encoder, FeatureConfig) else ()

    @property
    def takes_costs(self) -> bool:
        return self.preset.has_costs and self.fixed_costs is None

    @property
    def has_bounds(self) -> bool:
        """Whether a segment has begin and end scores."""
        return self.preset == PRESETS["semi-crf"]

    @property
    def backbone(self) -> str | None:
        encoder = self.encoder
        return encoder.backbone if isinstance(encoder, TransformerConfig | TunedConfig) else None

    @property
    def reads_alone(self) -> bool:
        """Whether its backbone reads each sentence without the others of its passage."""
        encoder = self.encoder
        return isinstance(encoder, TransformerConfig | TunedConfig) and encoder.reads_alone

    @property
    def is_slow(self) -> bool:
        """Whether it reads text through a large transformer."""
        is_small = isinstance(self.encoder, TunedConfig) and self.encoder.is_small
        return bool(self.backbone) and not is_small

    @property
    def shifts_transitions(self) -> bool:
        """Whether costs move the transitions, as token scores cannot mirror a segment's cost."""
        return self.takes_costs and self.structure == "semi-markov"

    @property
    def preset_name(self) -> str:
        return next(name for name, parts in PRESETS.items() if parts == self.preset)

    @property
    def why_no_costs(self) -> str:
        costs = self.fixed_costs
        if costs is None:
            return f"it is trained {why_no_costs(self.objective)}"
        values = ", ".join(f"{value:g}" for value in costs.shown)
        target = "" if costs.are_neutral else f" for {costs.target}"
        return f"it is trained at the fixed costs ({values}){target}"


def why_no_costs(objective: ObjectiveName) -> str:
    way = "by likelihood" if objective == "likelihood" else "as a perceptron"
    return f"{way}, which has no costs"


def _check_sizes(*sizes: int) -> None:
    if not all(type(size) is int and 1 <= size <= _LARGEST_SIZE for size in sizes):
        raise ValueError(f"a size is not a whole number from 1 to {_LARGEST_SIZE}")
