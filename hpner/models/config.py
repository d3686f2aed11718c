"""What a network is made of. Free of torch, so that pages can list models quickly."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from hpner.errors import InputError, shorten

StructureName = Literal["chain", "semi-markov"]
ObjectiveName = Literal["likelihood", "margin"]
DEFAULT_EPOCHS = 20
_LARGEST_SIZE = 4096


class Preset(NamedTuple):
    structure: StructureName
    objective: ObjectiveName


PRESETS = {
    "crf": Preset("chain", "likelihood"),
    "ssvm": Preset("chain", "margin"),
    "semi-ssvm": Preset("semi-markov", "margin"),
}


def preset(name: str) -> Preset:
    if name not in PRESETS:
        raise InputError(f"unknown model {shorten(name)}; choose from {', '.join(PRESETS)}")
    return PRESETS[name]


@dataclass(frozen=True)
class EncoderConfig:
    character_size: int = 32
    character_filters: int = 64
    hidden_size: int = 128
    input_dropout: float = 0.3
    output_dropout: float = 0.4

    def __post_init__(self) -> None:
        _check_sizes(self.character_size, self.character_filters, self.hidden_size)


@dataclass(frozen=True)
class NetworkConfig:
    """`max_width` caps a semi-Markov segment, and is 1 for a chain."""

    structure: StructureName
    objective: ObjectiveName
    types: tuple[str, ...]
    max_width: int
    encoder: EncoderConfig

    def __post_init__(self) -> None:
        _check_sizes(self.max_width, len(self.types))
        if self.structure not in get_args(StructureName):
            raise ValueError(f"unknown structure {self.structure!r}")
        if self.objective not in get_args(ObjectiveName):
            raise ValueError(f"unknown objective {self.objective!r}")
        if len({name for name in self.types if isinstance(name, str) and name}) < len(self.types):
            raise ValueError("the types are not distinct names")

    @property
    def takes_costs(self) -> bool:
        return self.objective == "margin"


def _check_sizes(*sizes: int) -> None:
    if not all(type(size) is int and 1 <= size <= _LARGEST_SIZE for size in sizes):
        raise ValueError(f"a size is not a whole number from 1 to {_LARGEST_SIZE}")
