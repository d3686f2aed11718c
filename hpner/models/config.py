"""What a network is made of. Free of torch, so that pages can list models quickly."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from hpner.errors import InputError, shorten

StructureName = Literal["chain", "semi-markov"]
ObjectiveName = Literal["likelihood", "margin"]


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


@dataclass(frozen=True)
class NetworkConfig:
    """`max_width` caps a semi-Markov segment, and is 1 for a chain."""

    structure: StructureName
    objective: ObjectiveName
    types: tuple[str, ...]
    max_width: int
    encoder: EncoderConfig

    @property
    def takes_costs(self) -> bool:
        return self.objective == "margin"
